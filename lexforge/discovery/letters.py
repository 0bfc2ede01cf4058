"""How much a string looks like a word of the language."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_PRIOR_WEIGHT = 6.0
_MOST_TRUST = 0.9  # However often a context was seen, a new word may go on differently.
_UNSEEN_LETTER = 1 / 200
_TABLE_BITS = 21
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class LetterModel:
    """Letter n-grams of some words, each order smoothed towards the one below."""

    def __init__(self, words: Sequence[str], order: int) -> None:
        self._words, self._order = set(words), order
        # An n-gram is the context of the next order's, so one table counts both.
        self._tables = [_tally(slots) for slots in self._grams([*self._words])]

    def log_probabilities(self, words: Sequence[str]) -> NDArray[np.float64]:
        """For each word, the natural log of the chance that a new word is spelt just so."""
        rows = np.repeat(np.arange(len(words)), [len(word) + 1 for word in words])
        is_first = np.diff(rows, prepend=-1) > 0
        # A word is no evidence for itself.
        own = np.array([word in self._words for word in words], int)[rows]
        chance = np.full(len(own), _UNSEEN_LETTER)
        tries = self._tables[0].sum() - own
        for slots, counts in zip(self._grams(words), self._tables, strict=True):
            seen = counts[slots] - own
            hits = np.minimum(seen, tries)
            trust = _MOST_TRUST / (tries + _PRIOR_WEIGHT)
            chance = trust * hits + (1 - trust * tries) * chance
            tries = np.where(is_first, len(self._words) - own, np.roll(seen, 1))
        return np.bincount(rows, np.log(chance), len(words)).astype(np.float64)

    def _grams(self, words: Sequence[str]) -> Iterator[NDArray[np.int64]]:
        """For each order, where the n-gram that ends in each letter, or word's end, is counted."""
        text = "\n".join([*words, ""]).encode("utf-32-le", "surrogatepass")
        letters = np.frombuffer(text, "<u4")
        sizes = np.fromiter(map(len, words), int, len(words)) + 1
        starts = sizes.cumsum() - sizes
        grams = np.zeros(len(letters), np.uint64)
        for _ in range(self._order):
            grams = np.roll(grams, 1)
            grams[starts] = 1 << 32
            grams += letters
            grams *= _MIXER
            yield (grams >> np.uint64(64 - _TABLE_BITS)).view(np.int64)


def _tally(slots: NDArray[np.int64]) -> NDArray[np.int32]:
    counts = np.zeros(1 << _TABLE_BITS, np.int32)
    np.add.at(counts, slots, np.int32(1))
    return counts
