"""How much a string looks like a word of the language."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexforge.learning.arrays import Floats, Indices, Ragged
from lexforge.learning.hashing import HashedStrings, combine

_PRIOR_WEIGHT = 6.0
_MOST_TRUST = 0.9  # However often a context was seen, a new word may go on differently.
_UNSEEN_LETTER = 1 / 200
_TABLE_BITS = 21


class LetterModel:
    """Letter n-grams of some words, each order smoothed towards the one below."""

    def __init__(self, words: Sequence[str], order: int) -> None:
        self._words, self._order = set(words), order
        self._tables = [
            (_tally(contexts), _tally(grams)) for contexts, grams in self._slots([*self._words])
        ]

    def log_probabilities(self, words: Sequence[str]) -> Floats:
        """For each word, the natural log of the chance that a new word is spelt just so."""
        letters = Ragged(np.array([len(word) + 1 for word in words], int))
        # A word is no evidence for itself.
        own = np.array([word in self._words for word in words], int)[letters.rows]
        chance = np.full(len(own), _UNSEEN_LETTER)
        for (contexts, grams), (context_counts, gram_counts) in zip(
            self._slots(words), self._tables, strict=True
        ):
            tries = context_counts[contexts] - own
            hits = np.minimum(gram_counts[grams] - own, tries)
            trust = _MOST_TRUST / (tries + _PRIOR_WEIGHT)
            chance = trust * hits + (1 - trust * tries) * chance
        return np.bincount(letters.rows, np.log(chance), len(words)).astype(np.float64)

    def _slots(self, words: Sequence[str]) -> Iterator[tuple[Indices, Indices]]:
        """For each order, where the context of every letter is counted, without and with it."""
        strings = HashedStrings(words)
        letters = Ragged(strings.lengths + 1)  # The word's end is predicted too.
        letter = strings.part(letters.rows, letters.positions, letters.positions + 1)
        context = np.zeros_like(letter)
        shift = np.uint64(64 - _TABLE_BITS)
        for distance in range(1, self._order + 1):
            gram = combine(context + letter)
            yield (context >> shift).view(np.int64), (gram >> shift).view(np.int64)
            context = combine(context, np.roll(letter, distance) * (letters.positions >= distance))


def _tally(slots: Indices) -> Indices:
    return np.bincount(slots, minlength=1 << _TABLE_BITS).astype(np.int32)
