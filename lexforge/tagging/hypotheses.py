"""The few tags worth scoring for a word, from the treebank, the lexicon and a suffix guesser."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import diags_array

from lexforge.learning.arrays import Floats, Indices, Scores, Sparse
from lexforge.tagging import features as family
from lexforge.tagging.constraints import TagMasks
from lexforge.tagging.features import FeatureIndex

BEAM = 14
# Each source of hypotheses mixes some families of features. Longer suffixes say more.
_TREEBANK = {family.WORD: 1.0}
_LEXICON = {family.MSD: 0.1, family.AMBIGUITY_CLASS: 1.0}
_GUESSER = {
    family.SHAPE: 1.0,
    **dict(zip(family.SUFFIXES, (1, 2, 4, 8), strict=True)),
    **dict(zip(family.CAPITALISED_SUFFIXES, (6, 8, 12, 16), strict=True)),
}
_FREQUENCY_BINS = np.array([0.5, 1.5, 4, 12])
_PROBABILITY_BINS = np.array([1e-6, 0.001, 0.003, 0.01, 0.03, 0.08, 0.18, 0.35, 0.6, 0.85, 0.97])
_UNKNOWN, _KNOWN, _NO_LEXICON = range(3)
# The CRF learns how far to believe each source: it has a weight for each cell of this table.
# The axes are the source, the word's frequency in the treebank, whether the lexicon knows the
# word, whether it lists the tag, and the probability that the source gives the tag.
SOURCE_TABLE = 3, len(_FREQUENCY_BINS) + 1, 3, 2, len(_PROBABILITY_BINS) + 1


class Hypotheses(NamedTuple):
    """Rows of words or tokens, with a column for each hypothesis."""

    tags: Indices
    cells: Indices  # of SOURCE_TABLE, with a last axis for the sources
    bias: Scores

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def at(self, rows: Indices) -> Self:
        return type(self)(self.tags[rows], self.cells[rows], self.bias[rows])


class Proposer:
    """Proposes tags from `counts`, a matrix of how often each feature went with each tag."""

    def __init__(self, features: FeatureIndex, counts: Sparse) -> None:
        self.features, self.counts = features, counts
        totals = counts.sum(axis=1)
        self._word_frequency = totals * (features.families == family.WORD)
        self._sources = []
        for mixture in (_TREEBANK, _LEXICON, _GUESSER):
            weights = sum(weight * (features.families == name) for name, weight in mixture.items())
            self._sources.append(diags_array((weights / (totals + 1)).astype(np.float32)) @ counts)

    def guess(self, words: Sparse) -> Floats:
        """Words by tags: what their shapes and suffixes say."""
        return _shares(words @ self._sources[-1])

    def propose(
        self, words: Sparse, masks: TagMasks, gold: tuple[Indices, Indices] | None = None
    ) -> Hypotheses:
        """Hypotheses for each row of a matrix of words by features.

        In training, `gold` gives each token's row and right tag. The result then has a row for
        each token, whose first hypothesis is that tag.
        """
        treebank, lexicon, guesser = sources = [_shares(words @ each) for each in self._sources]
        listed, bias = masks.listed[masks.rows], masks.bias[masks.rows]
        merit = 4 * treebank + lexicon + guesser + np.float32(0.1) * listed + bias
        rows: Indices = np.arange(len(merit))
        if gold:
            rows, merit = gold[0], merit[gold[0]]
            merit[np.arange(len(rows)), gold[1]] = max(merit.max(), 0) + 1
        tags = _best_columns(merit)
        chosen = rows[:, None], tags

        listed &= self.features.use_lexicon
        status = np.where(listed.any(axis=1), _KNOWN, _UNKNOWN)
        if self.features.use_lexicon and family.NO_LEXICON in self.features.numbers:
            status[words[:, [self.features.numbers[family.NO_LEXICON]]].nonzero()[0]] = _NO_LEXICON
        frequency = np.searchsorted(_FREQUENCY_BINS, words @ self._word_frequency)
        probability = np.searchsorted(_PROBABILITY_BINS, [source[chosen] for source in sources])
        source = np.arange(len(sources))[:, None, None]
        axes = source, frequency[rows, None], status[rows, None], listed[chosen], probability
        cells = np.ravel_multi_index(axes, SOURCE_TABLE).astype(np.int16)
        return Hypotheses(tags, np.stack(list(cells), axis=-1), bias[chosen])


def _best_columns(merit: Scores) -> Indices:
    """The BEAM best columns of each row, the best first. Of equals, the commoner tag wins.

    Positive floats order as their bits do. With the column in the last of those bits, a plain
    partition does the job, several times faster than `argpartition`.
    """
    width = merit.shape[1]
    last_bits = (1 << width.bit_length()) - 1
    keys = merit.view(np.int32) | last_bits
    keys -= np.arange(width, dtype=np.int32)
    keys.partition(max(0, width - BEAM), axis=1)
    return np.asarray(last_bits - (np.sort(keys[:, -BEAM:], axis=1)[:, ::-1] & last_bits))


def _shares(weights: Sparse) -> Floats:
    weights.data /= np.repeat(weights.sum(axis=1), np.diff(weights.indptr))
    return np.asarray(weights.toarray())
