"""Scores of a tagger's output against a gold file, on every layer that both have."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexforge import progress
from lexforge.files.conllu import EMPTY, Sentence, Word, parse_pairs
from lexforge.tagging.alignment import Pair, Placed, align, placed_words
from lexforge.tagging.entities import entities_in
from lexforge.tagging.lookup import Lookup
from lexforge.tagging.model import Layer
from lexforge.tagging.schemes import Positional, positional_tags
from lexforge.tagging.tagger import GUESS_KEY, GUESSED_WORD
from lexforge.tagging.tags import Tag
from lexforge.tagging.treebanks import NAME_KEY, ROLE_KEY, has_layer, read_treebank

if TYPE_CHECKING:
    from lexforge.project import Project

CONFUSIONS = 10
HEADLINES = ("MSD", "LAS", "entity F1", "role F1")

Test = Callable[[Placed, Placed], bool]
_ANNOTATION: dict[Layer, Callable[[Word], object]] = {
    Layer.TAGS: Tag.of,
    Layer.PARSE: lambda word: (word.head, word.deprel),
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
    judge = _Judge(read_treebank(gold, encoding), read_treebank(predicted, encoding))
    forms = {pair.gold.word.form for pair in judge.pairs}
    if project or training:
        seen = {
            word.form.lower()
            for path in training
            for sentence in read_treebank(path, encoding)
            for word in sentence.words
        }
        judge.unknown = {form for form in forms if form.lower() not in seen}
        if project:
            lookup = Lookup(project, project.language, lenient=False)
            spelt = {form: project.language.spell(form) for form in judge.unknown}
            listings = lookup.listings(spelt.values())
            judge.unknown = {form for form in spelt if not listings[spelt[form]].lemmas}
    else:
        words = (each.word for each in judge.predicted)
        judge.unknown = {w.form for w in words if w.get_misc(GUESS_KEY) == GUESSED_WORD}
    if copied := judge.identical_layers():
        progress.note(
            f"Identical to the gold file: {', '.join(copied)}. A tagger copies the layers that it "
            "does not predict from its input, and their scores then mean nothing."
        )
    return [*judge.overall(), *judge.details()]


def headline_scores(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
    """The one score of each layer."""
    scores = _Judge(gold, predicted).overall()
    return {each.measure: each.score or 0.0 for each in scores if each.measure in HEADLINES}


class _Judge:
    def __init__(self, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> None:
        self.gold, self.predicted = list(placed_words(gold)), list(placed_words(predicted))
        self.pairs = align(self.gold, self.predicted)
        self.unknown: Collection[str] = ()
        # Only the sentences that the gold file annotates on a layer count for it.
        self.on: dict[Layer, list[Pair]] = {}
        for layer in Layer:
            annotated = {id(sentence) for sentence in gold if has_layer(sentence, layer)}
            attempted = any(has_layer(sentence, layer) for sentence in predicted)
            pairs = (pair for pair in self.pairs if id(pair.gold.sentence) in annotated)
            self.on[layer] = list(pairs) if attempted else []
        # One file's XPOS cannot be held against the other's UPOS.
        comparable = self._both_have("xpos") or self._both_have("upos")
        self.tagged = self.on[Layer.TAGS] if comparable else []

    def identical_layers(self) -> list[Layer]:
        """Scores do not show this: copied roles fall below 100 wherever a head is wrong."""
        return [
            layer
            for layer, read in _ANNOTATION.items()
            if self.on[layer] and all(b and read(a.word) == read(b.word) for a, b in self.on[layer])
        ]

    def overall(self) -> Iterator[Score]:
        if not all(pair.predicted for pair in self.pairs):
            yield self._accuracy("overall", "words", self.pairs, lambda *_: True)
        if self.tagged:
            columns: dict[str, Callable[[Word], object]] = {"MSD": self._msd_reader()}
            if self._both_have("upos"):
                columns["word class"] = lambda word: word.upos
            else:
                columns["word class"] = lambda word: word.xpos[0]
            if self._both_have("feats"):
                columns["features"] = lambda word: parse_pairs(word.feats)
            for name, read in columns.items():
                yield self._accuracy("overall", name, self.tagged, _same(read))
        if self._both_have("lemma"):
            lemmatised = [pair for pair in self.pairs if pair.gold.word.lemma != EMPTY]
            yield self._accuracy("overall", "lemma", lemmatised, _same(lambda word: word.lemma))
        if parsed := self.on[Layer.PARSE]:
            yield self._accuracy("overall", "UAS", parsed, lambda a, b: a.head == b.head)
            yield self._accuracy("overall", "LAS", parsed, _same_arc)
        if self.on[Layer.NER]:
            yield _f1("overall", "entity F1", *self._found(Layer.NER, _entities))
        if self.on[Layer.SRL]:
            yield _f1("overall", "role F1", *self._found(Layer.SRL, _roles))

    def details(self) -> Iterator[Score]:
        yield from self._attributes()
        by_relation = defaultdict(list)
        for pair in self.on[Layer.PARSE]:
            by_relation[_relation(pair.gold.word)].append(pair)
        for relation, pairs in sorted(by_relation.items(), key=lambda item: -len(item[1])):
            yield self._accuracy("relation", relation, pairs, _same_arc)
        if self.on[Layer.NER]:
            sides = self._found(Layer.NER, _entities)
            for kind in sorted({item.label for item in sides[0]}):
                yield _f1("entity", kind, *({e for e in side if e.label == kind} for side in sides))
        read = self._msd_reader()
        tags = ((read(a.word), read(b.word)) for a, b in self.tagged if b)
        confusions = Counter(f"{right} as {given}" for right, given in tags if right != given)
        for confusion, count in confusions.most_common(CONFUSIONS):
            yield Score("confusion", confusion, count)

    def _attributes(self) -> Iterator[Score]:
        """Each over the words that have the attribute in the gold file."""
        sides = [[each.word for each in side] for side in (self.gold, self.predicted)]
        read_gold, read_predicted = positional_tags(sides)
        if not (read_gold and read_predicted):
            return
        for n, name in enumerate(Positional._fields[1:], 1):

            def agrees(gold: Placed, predicted: Placed, n: int = n) -> bool:
                return read_gold(Tag.of(gold.word))[n] == read_predicted(Tag.of(predicted.word))[n]

            if pairs := [p for p in self.on[Layer.TAGS] if read_gold(Tag.of(p.gold.word))[n]]:
                yield self._accuracy("attribute", name, pairs, agrees)

    def _accuracy(self, section: str, measure: str, pairs: Sequence[Pair], test: Test) -> Score:
        known: list[bool] = []
        unknown: list[bool] = []
        for gold, predicted in pairs:
            outcomes = unknown if gold.word.form in self.unknown else known
            outcomes.append(predicted is not None and test(gold, predicted))
        shares = (_percent(sum(part), len(part)) for part in (known + unknown, known, unknown))
        return Score(section, measure, len(pairs), *shares)

    def _found(self, layer: Layer, find: "Finder") -> tuple[set["_Item"], set["_Item"]]:
        scored = {offset for pair in self.on[layer] for offset in range(*pair.gold.span)}
        return set(find(self.gold)), {item for item in find(self.predicted) if item.start in scored}

    def _both_have(self, column: str) -> bool:
        sides = self.gold, self.predicted
        return all(any(getattr(each.word, column) != EMPTY for each in side) for side in sides)

    def _msd_reader(self) -> Callable[[Word], str]:
        if self._both_have("xpos"):
            return lambda word: word.xpos
        return lambda word: f"{word.upos} {word.feats}"


class _Item(NamedTuple):
    """A name or a role, which is right only if all of this is."""

    start: int
    end: int
    label: str
    head: Hashable = None


Finder = Callable[[Sequence[Placed]], Iterator[_Item]]


def _entities(words: Sequence[Placed]) -> Iterator[_Item]:
    for first, each in enumerate(words):
        if each.word.id == "1":
            for start, end, kind in entities_in(each.sentence):
                yield _Item(words[first + start].span[0], words[first + end - 1].span[1], kind)


def _roles(words: Sequence[Placed]) -> Iterator[_Item]:
    for each in words:
        if role := each.word.get_misc(ROLE_KEY):
            yield _Item(*each.span, role, each.head)


def _f1(section: str, measure: str, gold: set[_Item], predicted: set[_Item]) -> Score:
    score = _percent(2 * len(gold & predicted), len(gold) + len(predicted))
    return Score(section, measure, len(gold), score)


def _same(read: Callable[[Word], object]) -> Test:
    return lambda gold, predicted: read(gold.word) == read(predicted.word)


def _same_arc(gold: Placed, predicted: Placed) -> bool:
    return gold.head == predicted.head and _relation(gold.word) == _relation(predicted.word)


def _relation(word: Word) -> str:
    """Without its subtype, as in the CoNLL 2018 shared task."""
    return word.deprel.partition(":")[0]


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None
