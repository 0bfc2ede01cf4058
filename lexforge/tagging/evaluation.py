"""Scores of a tagger's output against a gold file, on every layer that both have."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence, Set
from functools import partial
from itertools import groupby, pairwise
from operator import attrgetter, eq
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexforge import progress
from lexforge.files.conllu import EMPTY, Sentence, Word, parse_pairs
from lexforge.tagging.alignment import Alignment, PlacedWord
from lexforge.tagging.lookup import LexiconLookup
from lexforge.tagging.model import Layer
from lexforge.tagging.schemes import UNIVERSAL_FEATURES, Positional, positional_tags
from lexforge.tagging.tagger import GUESS_KEY, GUESSED_WORD
from lexforge.tagging.tags import Tag
from lexforge.tagging.treebanks import NAME_KEY, ROLE_KEY, entities_in, has_layer, read_treebank

if TYPE_CHECKING:
    from lexforge.project import Project

CONFUSIONS = 10
HEADLINES = ("MSD", "LAS", "entity F1", "role F1")

_COLUMNS: dict[Layer, Callable[[Word], object]] = {
    Layer.TAGS: Tag.of,
    Layer.PARSE: attrgetter("head", "deprel"),
    Layer.NER: lambda word: word.get_misc(NAME_KEY),
    Layer.SRL: lambda word: word.get_misc(ROLE_KEY),
}


class Score(NamedTuple):
    """Percentages, or None where there is nothing to count. A confusion has only `items`."""

    section: str  # overall, attribute, relation, entity or confusion
    measure: str
    items: int  # in the gold file
    score: float | None = None
    known: float | None = None
    unknown: float | None = None


def evaluate_tagger(
    gold: Path,
    predicted: Path,
    project: "Project | None" = None,
    training: Sequence[Path] = (),
    encoding: str = "utf-8",
) -> list[Score]:
    """All scores. A word is known if the project's lexicon or a `training` file has it.

    With neither, a word is known unless `predicted` marks its tag as a guess.
    """
    words = Alignment.of(read_treebank(gold, encoding), read_treebank(predicted, encoding))
    taught = (sentence for path in training for sentence in read_treebank(path, encoding))
    seen = {word.form.lower() for sentence in taught for word in sentence.words}
    unknown = {each.word.form for each in words.gold if each.word.form.lower() not in seen}
    if project:
        spell = project.language.spell
        listed = LexiconLookup(project, project.language, False).tags_of({*map(spell, unknown)})
        unknown = {form for form in unknown if not listed[spell(form)].lemmas}
    elif not training:
        unknown = {w.form for w, *_ in words.predicted if w.get_misc(GUESS_KEY) == GUESSED_WORD}
    scorer = _TaggerScorer(words, unknown)
    if copied := scorer.identical_layers():
        progress.note(
            f"Identical to the gold file: {', '.join(copied)}. A tagger copies the layers that it "
            "does not predict from its input, and their scores then mean nothing."
        )
    return [*scorer.overall(), *scorer.attributes(), *scorer.details()]


def headline_scores(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
    """The one score of each layer."""
    scores = _TaggerScorer(Alignment.of(gold, predicted), ()).overall()
    return {each.measure: each.score or 0.0 for each in scores if each.measure in HEADLINES}


class _TaggerScorer:
    def __init__(self, words: Alignment, unknown: Collection[str]) -> None:
        self.words, self.unknown = words, unknown
        self.on = {layer: words.where(partial(has_layer, layer=layer)) for layer in Layer}
        self.shared = {
            column
            for column in Tag._fields
            if all(any(getattr(each.word, column) != EMPTY for each in side) for side in words)
        }
        # One file's XPOS cannot be held against the other's UPOS.
        self.tagged = self.on[Layer.TAGS] if self.shared - {"feats"} else Alignment([], [])

    def identical_layers(self) -> list[Layer]:
        """Scores do not show this: copied roles fall below 100 wherever a head is wrong."""
        return [
            layer
            for layer, read in _COLUMNS.items()
            if (pairs := self.on[layer].pairs())
            and all(ours and read(gold.word) == read(ours.word) for gold, ours in pairs)
        ]

    def overall(self) -> Iterator[Score]:
        score = self._score
        if not eq(*([each.number for each in side] for side in self.words)):
            yield _f1("overall", "tokens", *({(w.start, w.end) for w in s} for s in self.words))
            yield from score("words", self.words, lambda each: None)
        if not eq(*(sentences := [*map(_sentences, self.words)])):
            yield _f1("overall", "sentences", *sentences)
        yield from score("MSD", self.tagged, self._msd)
        yield from score("word class", self.tagged, self._word_class)
        if "feats" in self.shared:
            yield from score("features", self.tagged, lambda each: parse_pairs(each.word.feats))
            yield from score("universal features", self.tagged, _universal_features)
        lemmatised = self.words.where(lambda each: any(w.lemma != EMPTY for w in each.words))
        yield from score("lemma", lemmatised, lambda each: each.word.lemma, blank=EMPTY)
        yield from score("UAS", self.on[Layer.PARSE], lambda each: each.head)
        yield from score("LAS", self.on[Layer.PARSE], _arc)
        if self.on[Layer.NER].gold:
            yield _f1("overall", "entity F1", *map(_entities, self.on[Layer.NER]))
        if self.on[Layer.SRL].gold:
            yield _f1("overall", "role F1", *map(_roles, self.on[Layer.SRL]))

    def attributes(self) -> Iterator[Score]:
        """Each over the words that have the attribute in the gold file."""
        read_gold, read_ours = positional_tags([[w.word for w in side] for side in self.words])
        if not (read_gold and read_ours):
            return
        tags = [
            (gold, read_gold(Tag.of(gold.word)), ours and read_ours(Tag.of(ours.word)))
            for gold, ours in self.on[Layer.TAGS].pairs()
        ]
        for n, name in enumerate(Positional._fields[1:], 1):
            outcomes = [(w, bool(ours and ours[n] == gold[n])) for w, gold, ours in tags if gold[n]]
            yield from self._shares("attribute", name, outcomes, len(outcomes))

    def details(self) -> Iterator[Score]:
        arcs = self.on[Layer.PARSE].pairs()
        outcomes = [(gold, bool(ours and _arc(gold) == _arc(ours))) for gold, ours in arcs]
        for relation, count in Counter(_arc(gold)[1] for gold, _ in arcs).most_common():
            own = [each for each in outcomes if _arc(each[0])[1] == relation]
            yield from self._shares("relation", relation, own, count)
        names = [*map(_entities, self.on[Layer.NER])]
        for kind in sorted({name[0] for name in names[0]}):
            yield _f1("entity", kind, *({e for e in side if e[0] == kind} for side in names))
        tags = ((self._msd(gold), self._msd(ours)) for gold, ours in self.tagged.pairs() if ours)
        confusions = Counter(f"{right} as {given}" for right, given in tags if right != given)
        for confusion, count in confusions.most_common(CONFUSIONS):
            yield Score("confusion", confusion, count)

    def _score(
        self, measure: str, words: Alignment, read: Callable[[PlacedWord], object], blank: str = ""
    ) -> Iterator[Score]:
        """A word is right if `read` gives the same for both, or `blank` for the gold one."""
        outcomes = [(g, bool(p and read(g) in (read(p), blank))) for g, p in words.pairs()]
        return self._shares("overall", measure, outcomes, len(words.predicted))

    def _shares(
        self, section: str, measure: str, outcomes: list[tuple[PlacedWord, bool]], predicted: int
    ) -> Iterator[Score]:
        """F1, which is accuracy if the words are split alike, and the shares of gold words."""
        known = [right for gold, right in outcomes if gold.word.form not in self.unknown]
        unknown = [right for gold, right in outcomes if gold.word.form in self.unknown]
        f1 = _percent(2 * sum(known + unknown), len(outcomes) + predicted)
        shares = (_percent(sum(part), len(part)) for part in (known, unknown))
        if outcomes:
            yield Score(section, measure, len(outcomes), f1, *shares)

    def _msd(self, each: PlacedWord) -> str:
        return each.word.xpos if "xpos" in self.shared else f"{each.word.upos} {each.word.feats}"

    def _word_class(self, each: PlacedWord) -> str:
        return each.word.upos if "upos" in self.shared else each.word.xpos[0]


def _arc(each: PlacedWord) -> tuple[Hashable, str]:
    """The head, and the relation without its subtype, as in the CoNLL 2018 shared task."""
    return each.head, each.word.deprel.partition(":")[0]


def _universal_features(each: PlacedWord) -> dict[str, str]:
    return {k: v for k, v in parse_pairs(each.word.feats).items() if k in UNIVERSAL_FEATURES}


def _sentences(words: Sequence[PlacedWord]) -> set[tuple[int, int]]:
    return set(pairwise([*(each.start for each in words if each.word.id == "1"), words[-1].end]))


def _entities(words: Sequence[PlacedWord]) -> set[tuple[str, int, int]]:
    """Each name's class and offsets."""
    found = set()
    for _, group in groupby(words, lambda each: id(each.sentence)):
        own = list(group)
        for start, end, kind in entities_in([each.word for each in own], own[0].sentence.place):
            found.add((kind, own[start].start, own[end - 1].end))
    return found


def _roles(words: Sequence[PlacedWord]) -> set[Hashable]:
    return {(role, w.number, w.head) for w in words if (role := w.word.get_misc(ROLE_KEY))}


def _f1(section: str, measure: str, gold: Set[Hashable], predicted: Set[Hashable]) -> Score:
    score = _percent(2 * len(gold & predicted), len(gold) + len(predicted))
    return Score(section, measure, len(gold), score)


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None
