"""Which inflections fit what a list says of a lemma, and whether only one does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from lexforge.curation.adding import describe
from lexforge.formats.lemma_lists import ListedLemma
from lexforge.lexicon import Lexeme
from lexforge.lexicon.model import word_class_of
from lexforge.lexicon.tables import is_optional
from lexforge.project import Project
from lexforge.ranking import Candidate, Hints, Prediction, Ranker, load_ranker
from lexforge.ranking.kinds import features_of
from lexforge.store import lexemes
from lexforge.tagsets import tagset_of
from lexforge.tagsets.attributes import CATEGORY, NAME_TYPE, OTHER, Attributes

_CONSIDERED = 12
_CONSIDERED_AGAIN = 40
_LEXICAL = (CATEGORY, "Gender", "Animate", "Aspect", NAME_TYPE)
_IMPLIED_CATEGORY = {"Gender": "noun", "Animate": "noun", "Aspect": "verb"}
# With so many forms, a row is taken for a whole table: what it leaves out does not exist.
_FORMS_OF_A_TABLE = 5
# Lexicons have several paradigms for most tables, of which all but one are rare or mistakes.
_DETERMINING_SHARE = 0.95


class Fit(NamedTuple):
    candidates: tuple[Candidate, ...]  # best first
    is_determined: bool = False
    no_fit: float = 0
    doubt: str = ""


class Fitter:
    def __init__(self, project: Project) -> None:
        self._project, self._lexicon = project, project.lexicon()
        self._attributes = cache(tagset_of(project).attributes)
        self._rows = lru_cache(2 * _CONSIDERED_AGAIN)(self._lexicon.inflect)

    @cached_property
    def classes(self) -> set[str]:
        """The lexicon's word classes."""
        with self._project.store.reading() as db:
            return lexemes.word_classes(db)

    def known_tags(self, listed: ListedLemma) -> list[str]:
        """The lexicon's tags for this lemma, in this word class if the list gives one."""
        readings = self._lexicon.analyze(listed.lemma, exact_case=True)
        is_listed = self._lexicon.lists(listed.lemma)  # a compound has readings too
        tags = [each.tag for each in readings if is_listed and each.lemma == listed.lemma]
        tags += [tag for each in self._lexicon.lookup(listed.lemma) for tag in self._tags(each)]
        category = {CATEGORY: wanted} if (wanted := _wanted(listed).get(CATEGORY)) else {}
        if listed.word_class:
            return [tag for tag in tags if word_class_of(tag) == listed.word_class]
        return [tag for tag in tags if _agree(category, self._attributes(tag))]

    def agrees(self, listed: ListedLemma, tags: Sequence[str]) -> bool:
        """Whether any of these has the gender, aspect and the like that the row gives."""
        return any(_agree(_wanted(listed), self._attributes(tag)) for tag in tags)

    def objection(self, listed: ListedLemma, lexeme: Lexeme) -> str:
        """What else in the row speaks against this lexeme; "" if nothing does."""
        if not self._is_of_its_kind(listed, lexeme):
            return f"{describe(lexeme)} is of another class, gender or aspect than the row gives."
        if missing := self._missing(listed, lexeme):
            return f"{describe(lexeme)} has no form {', '.join(missing[:3])}."
        return ""

    def fit_all(self, listed: Sequence[ListedLemma]) -> Iterator[tuple[int, Fit]]:
        """Each row's index and fit. Those with the same hints are ranked together, for speed."""
        alike: dict[Hints, list[int]] = defaultdict(list)
        for index, each in enumerate(listed):
            alike[_hints(each)].append(index)
        for hints, indexes in alike.items():
            found = self._ranker.predictions([listed[n].lemma for n in indexes], _CONSIDERED, hints)
            for index, prediction in zip(indexes, found, strict=True):
                yield index, self._fit(listed[index], hints, prediction)

    def _fit(self, listed: ListedLemma, hints: Hints, prediction: Prediction) -> Fit:
        """The candidates that agree with the row, or else those that come closest to its forms."""
        forms, no_fit = hints.present, prediction.no_fit
        candidates = self._of_its_kind(listed, prediction)
        if not candidates:  # the lexicon's tags may say nothing of gender or aspect
            hints = hints._replace(features=frozenset())
            candidates = self._ranked(listed, hints)
        if forms and not candidates:
            nearest = self._ranked(listed, hints._replace(present=frozenset()))
            nearest.sort(key=lambda each: len(self._missing(listed, each.lexeme)))
            doubt = self.objection(listed, nearest[0].lexeme) if nearest else ""
            return Fit(tuple(nearest), no_fit=1, doubt=doubt)
        if not forms:
            no_fit = no_fit if prediction.candidates else 0
            return Fit(_rescaled(candidates, no_fit), no_fit=no_fit if candidates else 1)

        misfits = [self._misfit(listed, each.lexeme) for each in candidates]
        best = [x for x, its in zip(candidates, misfits, strict=True) if its == min(misfits)]
        shares: dict[object, float] = defaultdict(float)
        for each in best:
            shares[self._essence(each.lexeme)] += each.exact_probability
        share = shares[self._essence(best[0].lexeme)]
        ordered = (
            *_rescaled(best, 0),
            *(x._replace(probability=0) for x in candidates if x not in best),
        )
        # UniMorph has lemmas for "debelejši" and "jajca", which a lexicon may have as forms.
        readings = self._lexicon.analyze(listed.lemma, exact_case=True)
        owners = [x.lemma for x in readings if word_class_of(x.tag) == best[0].lexeme.word_class]
        if owners and self._lexicon.lists(listed.lemma):
            return Fit(ordered, doubt=f"It is also a form of {owners[0]}.")
        return Fit(ordered, share >= _DETERMINING_SHARE * sum(shares.values()))

    @cached_property
    def _ranker(self) -> Ranker:
        return load_ranker(self._project)

    def _ranked(self, listed: ListedLemma, hints: Hints) -> list[Candidate]:
        (prediction,) = self._ranker.predict([listed.lemma], _CONSIDERED_AGAIN, hints)
        return self._of_its_kind(listed, prediction)

    def _of_its_kind(self, listed: ListedLemma, prediction: Prediction) -> list[Candidate]:
        return [
            each
            for each in prediction.candidates
            if each.lexeme.lemma == listed.lemma and self._is_of_its_kind(listed, each.lexeme)
        ]

    def _is_of_its_kind(self, listed: ListedLemma, lexeme: Lexeme) -> bool:
        has_its_class = listed.word_class in ("", lexeme.word_class)
        return has_its_class and self.agrees(listed, self._tags(lexeme))

    def _tags(self, lexeme: Lexeme) -> list[str]:
        """Those of its lemma, as a form."""
        return [row.tag for row in self._rows(lexeme) if row.form == lexeme.lemma]

    def _missing(self, listed: ListedLemma, lexeme: Lexeme) -> list[str]:
        own = {row.form for row in self._rows(lexeme)}
        return list(dict.fromkeys(form for form, _ in listed.forms if form not in own))

    def _misfit(self, listed: ListedLemma, lexeme: Lexeme) -> tuple[int, int]:
        """How many listed forms stand in other cells, and how many a whole table would lack."""
        cells: dict[str, list[Attributes]] = {}
        for row in self._rows(lexeme):
            cells.setdefault(row.form, []).append(self._attributes(row.tag))
        misplaced = sum(
            not any(_agree(said, cell) for cell in cells.get(form, ()))
            for form, said in listed.forms
        )
        given = {form for form, _ in listed.forms}
        if len(given) < _FORMS_OF_A_TABLE:
            return misplaced, 0
        # Only in the cells that it speaks of: a table of a verb need not decline its participles.
        rivals = {
            form
            for form, own in cells.items()
            if form not in given
            and any(_agree(said, cell) for _, said in listed.forms for cell in own)
        }
        return misplaced, len(rivals & self._core(lexeme))

    def _core(self, lexeme: Lexeme) -> frozenset[str]:
        rows = self._rows(lexeme)
        return frozenset(row.form for row in rows if row.generable and not is_optional(row.tag))

    def _essence(self, lexeme: Lexeme) -> tuple[object, ...]:
        """Lexemes that share this are one word to a linguist."""
        kinds = {tuple(map(self._attributes(tag).get, _LEXICAL)) for tag in self._tags(lexeme)}
        return self._core(lexeme), frozenset(kinds)


def _hints(listed: ListedLemma) -> Hints:
    return Hints(
        word_class=listed.word_class or None,
        present=frozenset(form for form, _ in listed.forms) - {listed.lemma},
        features=frozenset(features_of(listed.attributes)),
        is_lemma=True,
    )


def _wanted(listed: ListedLemma) -> Attributes:
    """A gender is said of a noun, and an aspect of a verb."""
    stated = {name: value for name, value in listed.attributes.items() if name in _LEXICAL}
    implied = [value for name, value in _IMPLIED_CATEGORY.items() if name in stated]
    return {CATEGORY: implied[0]} | stated if implied and not listed.word_class else stated


def _agree(one: Attributes, other: Attributes) -> bool:
    """Whether nothing that both state differs. "masculine/feminine" agrees with either."""
    return all(
        not set(one[name].split("/")).isdisjoint(other[name].split("/"))
        for name in (one.keys() & other.keys()) - {OTHER}
    )


def _rescaled(candidates: Sequence[Candidate], no_fit: float) -> tuple[Candidate, ...]:
    """Probabilities among these alone."""
    total = sum(each.probability for each in candidates if not each.variant) or 1
    scale = (1 - no_fit) / total
    return tuple(each._replace(probability=min(each.probability * scale, 1)) for each in candidates)
