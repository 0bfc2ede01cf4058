"""What other words say about each span and each gap of a word, as counts.

How often was this string a prefix, a root or a suffix? How often was there a boundary between
these letters? How many words, segmented or not, look as if they were built on this string?
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexforge.learning.arrays import Counts, Hashes, Indices, Mask, NamedArrays
from lexforge.learning.hashing import CountTable
from lexforge.learning.packing import unpack_table, unpack_words
from lexforge.segmentation import contexts
from lexforge.segmentation.contexts import FRAMES, frames_of, hash_gaps, hash_spans, outcomes_of
from lexforge.segmentation.labels import Label, LabelledWord
from lexforge.segmentation.spans import all_spans, by_length, span_number

MORPH_FEATURES = contexts.SPAN_CONTEXTS * contexts.SPAN_OUTCOMES
FAMILY_FEATURES = 2 * (FRAMES + 2) + 1
# Which of those come from unsegmented words. With no such words, they are 0.
OF_RELATIVES = np.repeat([False, True, False, True], [FRAMES, FRAMES, 2, 3])
GAP_FEATURES = len(contexts.WINDOWS) * contexts.GAP_OUTCOMES
LOG_SCALE = 16
# Training never shows more unsegmented words for each segmented one; counts of more are scaled.
MAX_UNSEGMENTED_RATIO = 0.5

_LOGARITHMS = np.rint(LOG_SCALE * np.log1p(np.arange(2**16))).astype(np.uint8)


class TableRows(NamedTuple):
    """Where words of one length are found in the tables."""

    spans: Indices  # [word, span, context]
    gaps: Indices  # [word, gap, window]
    family: Indices  # [word, span]
    lexicon: Indices  # [word, span]
    frames: Indices  # [word, span]: what the word itself adds to a family
    listed: Mask  # [word]: whether `lexicon` counts it


class CountFeatures(NamedTuple):
    """Logarithms of counts, times LOG_SCALE. As bytes, those of a whole pass fit in memory."""

    morphs: NDArray[np.uint8]  # [word, span, MORPH_FEATURES]
    families: NDArray[np.uint8]  # [word, span, FAMILY_FEATURES]
    gaps: NDArray[np.uint8]  # [word, gap, GAP_FEATURES]


class MorphCounts(NamedTuple):
    spans: CountTable
    gaps: CountTable
    family: CountTable  # each string's frames in the segmented words
    lexicon: CountTable  # the same in the unsegmented words
    segmented: frozenset[str]
    unsegmented: frozenset[str]

    @classmethod
    def of(cls, groups: Sequence[Sequence[LabelledWord]], labels: Sequence[Label]) -> Self:
        """Each group has words of one length."""
        words = [[each.word for each in group] for group in groups]
        of_spans, of_gaps = zip(*(outcomes_of(group, labels) for group in groups), strict=True)
        spans = _counted(map(hash_spans, words), of_spans, contexts.SPAN_OUTCOMES)
        gaps = _counted(map(hash_gaps, words), of_gaps, contexts.GAP_OUTCOMES)
        # Nine strings in ten were never a morph, and `features` ignores them.
        spans = spans.over(spans.index.keys[_was_morph(spans.counts[:-1])])
        segmented = frozenset(word for group in words for word in group)
        return cls(
            spans, gaps, _families(segmented, gaps), _families((), gaps), segmented, frozenset()
        )

    @classmethod
    def unpack(cls, arrays: NamedArrays) -> Self:
        tables = [unpack_table(arrays, name) for name in cls._fields[:4]]
        return cls._make([*tables, *(unpack_words(arrays, name) for name in cls._fields[4:])])

    def with_relatives(self, words: Collection[str]) -> Self:
        """Let unsegmented words, in lower case, count as members of families."""
        unsegmented = self.unsegmented.union(words) - self.segmented
        if unsegmented == self.unsegmented:
            return self
        return self._replace(lexicon=_families(unsegmented, self.gaps), unsegmented=unsegmented)

    def look_up(self, words: list[str]) -> TableRows:
        spans, gaps = hash_spans(words), self.gaps.index.find(hash_gaps(words))
        return TableRows(
            self.spans.index.find(spans),
            gaps,
            family=self.family.index.find(spans[..., 0]),
            lexicon=self.lexicon.index.find(spans[..., 0]),
            frames=frames_of(self.gaps.counts[gaps[..., :2]]),
            listed=np.array([word in self.unsegmented for word in words]),
        )

    def features(self, found: TableRows, unsegmented_ratio: float | None = None) -> CountFeatures:
        ratio = unsegmented_ratio or len(self.unsegmented) / len(self.segmented)
        morphs = self.spans.counts.take(found.spans, axis=0)
        morphs *= _was_morph(morphs)[..., None]
        own = np.eye(FRAMES, dtype=np.uint16).take(found.frames, axis=0)
        own[~found.listed] = 0
        family = self.family.counts.take(found.family, axis=0).astype(np.float32)
        lexicon = (self.lexicon.counts.take(found.lexicon, axis=0) - own).astype(np.float32)
        lexicon *= MAX_UNSEGMENTED_RATIO / max(ratio, MAX_UNSEGMENTED_RATIO)
        # A root ends where its family parts ways: "vod" is in far more words than "voda".
        starts, ends = all_spans(length := found.gaps.shape[1] - 1)
        leftwards = span_number(np.maximum(starts - 1, 0), ends)
        longer = np.column_stack([leftwards, span_number(starts, np.minimum(ends + 1, length))])
        sizes = [(each @ np.ones(FRAMES, np.float32))[:, longer] for each in (family, lexicon)]
        amount = np.full((*own.shape[:2], 1), 10 * min(ratio, MAX_UNSEGMENTED_RATIO), np.float32)
        families = LOG_SCALE * np.log(np.dstack([family, lexicon, *sizes, amount]) + 1) + 0.5
        gaps = self.gaps.counts.take(found.gaps, axis=0)
        return CountFeatures(
            _LOGARITHMS.take(morphs).reshape(*morphs.shape[:2], MORPH_FEATURES),
            families.astype(np.uint8),
            _LOGARITHMS.take(gaps).reshape(*gaps.shape[:2], GAP_FEATURES),
        )


class HeldOutCounts:
    """The features of training words as other folds count them: a word must not see itself."""

    def __init__(
        self, counts: MorphCounts, groups: Sequence[Sequence[LabelledWord]], labels: Sequence[Label]
    ) -> None:
        # With rows for the training words, `lexicon` can count a fold as unsegmented.
        keys = np.union1d(counts.lexicon.index.keys, counts.family.index.keys)
        self.counts = counts._replace(lexicon=counts.lexicon.over(keys))
        self.rows = [self.counts.look_up([each.word for each in group]) for group in groups]
        self.outcomes = [outcomes_of(group, labels) for group in groups]

    def features(self, held: Sequence[Mask], as_unsegmented: bool) -> list[CountFeatures]:
        """For these words of each group, if they were unknown, or known but unsegmented."""
        own = [TableRows(*taken(rows, mask)) for rows, mask in zip(self.rows, held, strict=True)]
        spans, gaps, family, lexicon, frames, listed = map(_flat, zip(*own, strict=True))
        of_spans, of_gaps = map(_flat, zip(*map(taken, self.outcomes, held), strict=True))
        others = self.counts._replace(
            spans=self.counts.spans.plus(spans, of_spans, -1),
            gaps=self.counts.gaps.plus(gaps, of_gaps, -1),
            family=self.counts.family.plus(family, frames, -1),
            lexicon=self.counts.lexicon.plus(lexicon, frames, int(as_unsegmented)),
        )
        unsegmented = len(others.unsegmented) + len(listed) * as_unsegmented
        ratio = unsegmented / max(len(others.segmented) - len(listed), 1)
        return [others.features(w._replace(listed=w.listed | as_unsegmented), ratio) for w in own]


def taken(arrays: Iterable[NDArray[Any]], words: Indices | Mask) -> list[NDArray[Any]]:
    return [array[words] for array in arrays]


def _families(words: Collection[str], gaps: CountTable) -> CountTable:
    groups = by_length(words).values()
    frames = (frames_of(gaps[hash_gaps(group, windows=2)]) for group in groups)
    return _counted((hash_spans(group, contexts=1) for group in groups), frames, FRAMES)


def _counted(hashes: Iterable[Hashes], outcomes: Iterable[Indices], width: int) -> CountTable:
    keys, events = (
        _flat([np.empty(0, np.uint64), *hashes]),
        _flat([np.empty(0, np.int8), *outcomes]),
    )
    return CountTable.of(keys, events, width, np.uint16)


def _was_morph(counts: Counts) -> Mask:
    prefix, root, suffix = np.moveaxis(counts, -1, 0)[: contexts.UNCUT]
    return np.asarray((prefix | root | suffix) > 0)


def _flat(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate(arrays, axis=None)
