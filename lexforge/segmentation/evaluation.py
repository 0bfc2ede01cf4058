"""Scores of segmentations against gold ones, cross-validation, and agreement."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from lexforge import progress
from lexforge.curation.agreement import Agreement, clustered_alpha
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexicon
from lexforge.segmentation.base import Segmenter
from lexforge.segmentation.model import (
    ROOT,
    Morph,
    Segmentation,
    lower_case,
    spans_of,
    with_guessed_types,
)
from lexforge.segmentation.options import SegmenterOptions, Split
from lexforge.segmentation.segmenter import train_segmenter


class Attempt(NamedTuple):
    gold: Segmentation
    predicted: Segmentation


class RootScore(NamedTuple):
    root: str
    words: int
    recognised: int  # the words in which exactly this root was found


class Fold(NamedTuple):
    training: list[Segmentation]
    test: list[Segmentation]


def pair_up(gold: Sequence[Segmentation], predicted: Sequence[Segmentation]) -> list[Attempt]:
    """Match each gold word with its prediction."""
    answered = {each.word for each in predicted}
    if missing := [each.word for each in gold if each.word not in answered]:
        raise LexforgeError(
            f"{len(missing):,} gold words have no prediction, such as {missing[0]!r}. "
            "Segment all words of the gold file, or give the model in place of the predictions."
        )
    return list(_matched(gold, predicted))


def predict(
    segmenter: Segmenter,
    gold: Sequence[Segmentation],
    lexicon: Lexicon | None = None,
    relatives: Iterable[str] = (),
) -> list[Attempt]:
    found = segmenter.segment([each.word for each in gold], lexicon, relatives=relatives)
    return list(map(Attempt, gold, found))


def unseen_in(training: Iterable[Segmentation], gold: Sequence[Segmentation]) -> list[Segmentation]:
    seen = {lower_case(each.word) for each in training}
    if unseen := [each for each in gold if lower_case(each.word) not in seen]:
        return unseen
    raise LexforgeError("Every gold word is also a training word, so none is left to score.")


def score(pairs: Sequence[Attempt]) -> dict[str, float]:
    """Percentages, by name. Types count where both sides have them; absent layers get no score."""
    typed = _both_typed(pairs)
    if not typed:
        if with_types := sum(gold.typed and predicted.typed for gold, predicted in pairs):
            progress.note(f"Types are not scored: {len(pairs) - with_types:,} word(s) have none.")
        pairs = [Attempt(gold.untyped(), predicted.untyped()) for gold, predicted in pairs]
    scores = {"word_accuracy": _share(spans_of(g.morphs) == spans_of(p.morphs) for g, p in pairs)}
    if typed:
        scores["untyped_word_accuracy"] = _share(_cuts(g) == _cuts(p) for g, p in pairs)
    scores["letter_accuracy"] = _share(
        ours == theirs
        for gold, predicted in pairs
        for ours, theirs in zip(_letter_labels(gold), _letter_labels(predicted), strict=True)
    )
    scores |= _overlap("boundary", pairs, _cuts)
    if typed:
        scores |= _overlap("root_boundary", pairs, _root_cuts)
    morphs = [(_texts(gold.morphs), _texts(predicted.morphs)) for gold, predicted in pairs]
    scores |= _f1(
        "morph",
        sum(LCSseq.similarity(gold, predicted) for gold, predicted in morphs),
        sum(len(gold) for gold, _ in morphs),
        sum(len(predicted) for _, predicted in morphs),
    )
    if any(_zeros(gold) for gold, _ in pairs):
        scores["word_accuracy_with_zeros"] = _share(g.morphs == p.morphs for g, p in pairs)
        scores |= _overlap("zero", pairs, _zeros)
    if formed := [pair for pair in pairs if pair.gold.formation]:
        scores["formation_accuracy"] = _share(g.formation == p.formation for g, p in formed)
        scores |= _overlap("formation_boundary", formed, _formation_cuts)
    if derived := [pair for pair in pairs if pair.gold.simplexes]:
        scores["simplex_accuracy"] = _share({*g.simplexes} == {*p.simplexes} for g, p in derived)
    return scores


def score_roots(pairs: Sequence[Attempt]) -> list[RootScore]:
    """How well each gold root is recognised, those most often missed first."""
    typed = _both_typed(pairs)
    words, recognised = Counter[str](), Counter[str]()
    golds = with_guessed_types([pair.gold for pair in pairs])
    for gold, (_, predicted) in zip(golds, pairs, strict=True):
        found = {s[:2] for s in spans_of(predicted.morphs) if s.type == ROOT or not typed}
        for start, end, kind in spans_of(gold.morphs):
            if kind == ROOT:
                root = lower_case(gold.word[start:end])
                words[root] += 1
                recognised[root] += (start, end) in found
    scores = (RootScore(root, count, recognised[root]) for root, count in words.items())
    return sorted(scores, key=lambda each: (each.recognised - each.words, each.root))


def folds_of(
    examples: Sequence[Segmentation], count: int, split: Split, seed: int = 0
) -> Iterator[Fold]:
    """Each word is tested once. Split by root, no training word has a root of the test fold.

    A compound is tested with its longest root, and kept out of training for all its roots.
    """
    keys = [[lower_case(each.word)] for each in examples]
    if split is Split.ROOT:
        keys = [each.roots or [each.word] for each in with_guessed_types(examples)]
    distinct = sorted({key for own in keys for key in own})
    if not 2 <= count <= len(distinct):
        raise LexforgeError(f"Cannot make {count} folds of {len(distinct)} {split}s.")
    random.Random(seed).shuffle(distinct)
    fold_of = {key: position % count for position, key in enumerate(distinct)}
    for fold in range(count):
        words = list(zip(examples, keys, strict=True))
        yield Fold(
            [each for each, own in words if all(fold_of[key] != fold for key in own)],
            [each for each, own in words if fold_of[max(own, key=len)] == fold],
        )


def cross_validate(
    folds: Iterable[Fold],
    options: SegmenterOptions,
    lexicon: Lexicon | None = None,
    relatives: Collection[str] = (),
) -> list[Attempt]:
    """Train on each fold, and pool the predictions for its test words."""
    pairs: list[Attempt] = []
    for number, (training, test) in enumerate(folds, 1):
        progress.note(f"Fold {number}: {len(training):,} training and {len(test):,} test words.")
        if test:
            pairs += predict(train_segmenter(training, options, lexicon), test, lexicon, relatives)
    return pairs


def agreement(
    first: Sequence[Segmentation], second: Sequence[Segmentation]
) -> dict[str, Agreement]:
    """Krippendorff's alpha for each layer of the words that both have. Words are resampled."""
    pairs = list(_matched(first, second))
    if not pairs:
        raise LexforgeError("The two files have no word in common, so nothing can be compared.")
    if lone := {each.word for each in first} ^ {each.word for each in second}:
        progress.note(f"Left out {len(lone):,} word(s) that only one file has.")

    layers: dict[str, tuple[Sequence[Attempt], Callable[[Segmentation], Sequence[Hashable]]]] = {
        "boundaries": (pairs, lambda each: _gaps(each, _cuts(each))),
        "typed_letters": (pairs if _both_typed(pairs) else [], _letter_labels),
        "formation": (
            [pair for pair in pairs if all(each.formation for each in pair)],
            lambda each: _gaps(each, _formation_cuts(each)),
        ),
        "simplexes": (
            [pair for pair in pairs if all(each.simplexes for each in pair)],
            lambda each: [frozenset(each.simplexes)],
        ),
    }
    alphas = {
        name: clustered_alpha(zip(labels(a), labels(b), strict=True) for a, b in both)
        for name, (both, labels) in layers.items()
    }
    return {name: alpha for name, alpha in alphas.items() if alpha}


def _matched(first: Iterable[Segmentation], second: Iterable[Segmentation]) -> Iterator[Attempt]:
    """Attempt by spelling, and homographs in their order. The last one serves any that remain."""
    waiting = defaultdict[str, deque[Segmentation]](deque)
    for each in second:
        waiting[each.word].append(each)
    for each in first:
        if others := waiting.get(each.word):
            yield Attempt(each, others.popleft() if len(others) > 1 else others[0])


def _both_typed(pairs: Sequence[Attempt]) -> bool:
    return all(gold.typed and predicted.typed for gold, predicted in pairs)


def _texts(morphs: Iterable[Morph]) -> list[str]:
    return [morph.text for morph in morphs if morph.text]


def _cuts(segmentation: Segmentation) -> set[int]:
    return {span.start for span in spans_of(segmentation.morphs)} - {0}


def _gaps(segmentation: Segmentation, cuts: set[int]) -> list[bool]:
    return [gap in cuts for gap in range(1, len(segmentation.word))]


def _root_cuts(segmentation: Segmentation) -> set[int]:
    roots = (span for span in spans_of(segmentation.morphs) if span.type == ROOT)
    return {cut for start, end, _ in roots for cut in (start, end)} - {0, len(segmentation.word)}


def _formation_cuts(segmentation: Segmentation) -> set[int]:
    return {span.end for span in spans_of(segmentation.formation)} - {len(segmentation.word)}


def _zeros(segmentation: Segmentation) -> set[int]:
    morphs = segmentation.morphs
    return {len("".join(_texts(morphs[:n]))) for n, morph in enumerate(morphs) if not morph.text}


def _letter_labels(segmentation: Segmentation) -> list[tuple[bool, bool, str]]:
    return [
        (letter == start, letter == end - 1, kind)
        for start, end, kind in spans_of(segmentation.morphs)
        for letter in range(start, end)
    ]


def _share(successes: Iterable[bool]) -> float:
    counts = Counter(successes)
    return 100 * counts[True] / counts.total()


def _overlap(
    name: str, pairs: Sequence[Attempt], places: Callable[[Segmentation], set[int]]
) -> dict[str, float]:
    sets = [(places(gold), places(predicted)) for gold, predicted in pairs]
    right = sum(len(gold & predicted) for gold, predicted in sets)
    return _f1(name, right, sum(len(gold) for gold, _ in sets), sum(len(p) for _, p in sets))


def _f1(name: str, right: int, gold: int, predicted: int) -> dict[str, float]:
    """With nothing to find and nothing found, all is right."""
    return {
        f"{name}_precision": 100 * right / predicted if predicted else 100.0 * (not gold),
        f"{name}_recall": 100 * right / gold if gold else 100.0 * (not predicted),
        f"{name}_f1": 200 * right / (gold + predicted) if gold + predicted else 100.0,
    }
