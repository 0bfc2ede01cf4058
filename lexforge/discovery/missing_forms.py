"""Unknown words that are forms of a known lexeme, and the cells that they belong in."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from lexforge.discovery.families import Families
from lexforge.discovery.inflections import ClassMember, InflectionClass, Inflections
from lexforge.discovery.kinds import Diagnoses, Diagnosis, Kind
from lexforge.discovery.series import Series, find_series
from lexforge.discovery.stem_variants import StemVariants
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.lexicon import Lexeme
from lexforge.lexicon.templates import ROOT

_COMMON_CLASSES = 250
# Of a lexeme's forms, the share that another class must also give to count as related.
_OVERLAP = 0.65


class MissingForm(NamedTuple):
    lexeme: Lexeme
    tags: tuple[str, ...]  # of the cells that it would fill
    beside: str = ""  # the form that the entry has there, if this is a variant of one
    series: Series | None = None  # if the paradigm lacks it for every lexeme

    def reason(self) -> str:
        cell = f"{self.lexeme.lemma} {self.tags[0]}"
        if self.series:
            _, old, new = self.series
            return f"looks like {cell}: its paradigm has -{old}, and many words also have -{new}"
        if self.beside:
            return f"looks like {cell}, for which its entry gives {self.beside}"
        return f"looks like {cell}, which its entry does not give"


class MissingForms:
    def __init__(
        self, vocabulary: Vocabulary, inflections: Inflections, families: Families
    ) -> None:
        self._vocabulary, self._inflections, self._families = vocabulary, inflections, families
        self._lacked = cache(self._cells_lacked)

    def diagnoses(self, words: Sequence[str]) -> Diagnoses:
        return {
            word: Diagnosis(Kind.MISSING_FORM, found.reason(), found.lexeme.lemma)
            for word, found in self.among(words).items()
        }

    def among(self, words: Sequence[str]) -> dict[str, MissingForm]:
        """Those that are forms of a known lexeme."""
        return self._of_related_classes(words) | self._of_series(words) | self._of_stems(words)

    def _of_stems(self, words: Sequence[str]) -> dict[str, MissingForm]:
        found, variants = {}, self._stem_variants.near(words)
        for word in filter(variants.__contains__, words):
            member, beside = variants[word]
            tags = member.inflection.tags[member.forms()[beside]]
            found[word] = MissingForm(member.lexeme, tuple(tags), beside)
        return self._without_other_lexemes(found, variants)

    def _of_series(self, words: Sequence[str]) -> dict[str, MissingForm]:
        found = {}
        for series in self._series:
            for word in [x for x in words if x.endswith(series.new) and x not in found]:
                beside = series.known_form(word)
                readings = self._vocabulary.lexicon.analyze(beside, exact_case=True)
                lexemes = (each.lexeme for each in readings if each.lexeme)
                if lexeme := next((x for x in lexemes if x.word_class == series.word_class), None):
                    tags = tuple(each.tag for each in readings if each.lexeme == lexeme)
                    found[word] = MissingForm(lexeme, tags, beside, series)
        return self._without_other_lexemes(found)

    def _without_other_lexemes(
        self, found: dict[str, MissingForm], explained: Container[str] = ()
    ) -> dict[str, MissingForm]:
        """A word whose family has further members is a lexeme of its own."""
        relatives = self._families.relatives(list(found))
        return {
            word: each
            for word, each in found.items()
            if sum(other not in explained for other in relatives.get(word, ())) < 2
        }

    def _of_related_classes(self, words: Sequence[str]) -> dict[str, MissingForm]:
        """prozorovi, as prozor would have it if it went like stol."""
        cells = {word: first for word in words if (first := next(self._cells(word), None))}
        lower, counts = self._vocabulary.lexicon.spelling.lower, self._vocabulary.form_counts
        relatives = self._families.relatives(list(map(lower, cells)))
        found = {}
        for word, (member, cell) in cells.items():
            # "vlade" could be a form of vladati, but vladom and vladama show another lexeme.
            explained = map(
                lower, cell.inflection.forms(cell.inflection.root_of(member.lexeme.lemma))
            )
            strangers = set(relatives.get(lower(word), ())).difference(explained)
            uses = sum(counts[form] for form in member.forms())
            if len(strangers) < 2 and counts[word] <= uses / 2 + 2:
                found[word] = MissingForm(member.lexeme, cell.tags)
        return found

    def _cells(self, word: str) -> Iterator[tuple[ClassMember, "_Cell"]]:
        for prefix in filter(word.startswith, self._prefixes):
            rest = word[len(prefix) :]
            for member in self._inflections.rooted_in(rest):
                form = prefix + ROOT + rest[len(member.root.head) :]
                if not member.root.tail and (cell := self._lacked(member.inflection).get(form)):
                    yield member, cell

    def _cells_lacked(self, own: InflectionClass) -> dict[str, "_Cell"]:
        """The forms of classes that are like this one, with a hole for its root."""
        cells: dict[str, _Cell] = {}
        lemma = own.template.lemma
        for other in self._common.get(own.template.word_class, ()):
            if lemma[0] != ROOT or not lemma.endswith(other.template.lemma[1:]):
                continue
            forms = other.forms(other.root_of(lemma))
            if len(forms.keys() & own.tags) >= _OVERLAP * min(len(forms), len(own.tags)):
                is_fuller = own.all_tags <= other.all_tags  # It has degrees, say.
                for form in forms.keys() - own.tags.keys():
                    tags = (x for x in other.tags[forms[form]] if is_fuller or x in own.all_tags)
                    if shared := tuple(tags):
                        cells.setdefault(form, _Cell(other, shared))
        return cells

    @cached_property
    def _common(self) -> dict[str, list[InflectionClass]]:
        by_word_class = defaultdict(list)
        for each in self._inflections.open_classes[:_COMMON_CLASSES]:
            by_word_class[each.template.word_class].append(each)
        return by_word_class

    @cached_property
    def _prefixes(self) -> list[str]:
        """What stands before the root in some forms, such as naj-, and nothing."""
        classes = self._inflections.open_classes[:_COMMON_CLASSES]
        return sorted({form.partition(ROOT)[0] for each in classes for form in each.tags})

    @cached_property
    def _series(self) -> list[Series]:
        return find_series(self._vocabulary, self._inflections, self._families)

    @cached_property
    def _stem_variants(self) -> StemVariants:
        return StemVariants(self._vocabulary, self._inflections, self._families)


class _Cell(NamedTuple):
    """Where a related class has a form."""

    inflection: InflectionClass
    tags: tuple[str, ...]
