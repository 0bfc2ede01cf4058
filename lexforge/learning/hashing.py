"""Strings as 64-bit hashes, and tables that look up many hashes at once.

Saved segmenters hold these hashes, so their values must stay as they are. Counting has its own
`corpora.hashing`, which is faster on raw bytes, but can neither hash parts nor join two hashes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lexforge.learning.arrays import Counts, Hashes, Indices, Ragged

_BASE = 0x9E3779B97F4A7C15
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_EDGE, _FIRST_LETTER = 1, 2


class HashedStrings:
    """Strings, any part of which is hashed in constant time.

    The hash is a polynomial, so that of "kuć" + "ama" follows from those of its parts: see `join`.
    """

    def __init__(self, strings: Sequence[str]) -> None:
        self.lengths = np.fromiter(map(len, strings), int, len(strings))
        # A mark stands before and after each string, so that a part can include the word's edge.
        self._starts = Ragged(self.lengths + 1).starts + 1
        marked = "\0".join(["", *strings, ""]).encode("utf-32-le", "surrogatepass")
        letters = np.frombuffer(marked, "<u4").astype(np.uint64) + np.uint64(_FIRST_LETTER)
        letters[self._starts - 1] = letters[-1] = _EDGE
        self._powers = _powers(_BASE, len(letters) + 1)
        terms = letters * _powers(pow(_BASE, -1, 2**64), len(letters))
        self._sums = np.append(np.uint64(0), terms.cumsum())

    @cached_property
    def whole(self) -> Hashes:
        return self.part(np.arange(len(self.lengths)), 0, self.lengths)

    def part(self, rows: Indices, start: Indices | int, stop: Indices | int) -> Hashes:
        """Hash `strings[row][start:stop]`. The marks are at -1 and at the string's length."""
        begin, end = self._starts[rows] + start, self._starts[rows] + stop
        return np.asarray((self._sums[end] - self._sums[begin]) * self._powers[end])

    def suffix(self, rows: Indices, letters: Counts | int) -> Hashes:
        """Hash each string's last letters, or all of a shorter one."""
        lengths = self.lengths[rows]
        return self.part(rows, np.maximum(lengths - letters, 0), lengths)

    def join(self, before: Hashes, rows: Indices, stop: Counts | None = None) -> Hashes:
        """Hash other strings, whose hashes are `before`, with `strings[row][:stop]` added."""
        if stop is not None:
            return np.asarray(before * self._powers[stop] + self.part(rows, 0, stop))
        return np.asarray(before * self._powers[self.lengths[rows]] + self.whole[rows])


@dataclass(frozen=True)
class HashIndex:
    """Numbers distinct hashes. Any other hash gets the number after the last."""

    keys: Hashes  # sorted

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, hashes: Hashes) -> Indices:
        wanted = hashes.ravel()
        keys, shift, buckets = self._directory
        found = buckets[(wanted >> shift).view(np.int64)]
        behind = np.flatnonzero(keys[found] < wanted)
        while len(behind):
            found[behind] += 1
            behind = behind[keys[found[behind]] < wanted[behind]]
        found[keys[found] != wanted] = len(self)
        return found.reshape(hashes.shape)

    @cached_property
    def _directory(self) -> tuple[Hashes, np.uint64, Indices]:
        """Hashes are evenly spread, so their first bits say nearly where each one is."""
        bits = len(self).bit_length() + 1
        shift = np.uint64(64 - bits)
        buckets = Ragged.of_rows((self.keys >> shift).view(np.int64), 2**bits)
        sentinel = np.uint64(2**64 - 1)
        return np.append(self.keys, sentinel), shift, buckets.starts.astype(np.int32)


@dataclass(frozen=True)
class CountTable:
    """How often each hash had each outcome. The last row, all zeros, is for other hashes."""

    index: HashIndex
    counts: Counts  # [row, outcome]

    @classmethod
    def of(
        cls, hashes: Hashes, outcomes: Indices | int = 0, width: int = 1, dtype: type = np.int32
    ) -> Self:
        """Count one outcome for each hash. A count stops at the greatest that `dtype` holds."""
        keys, rows = np.unique(hashes, return_inverse=True)
        return cls(HashIndex(keys), np.zeros((len(keys) + 1, width), dtype)).plus(rows, outcomes)

    def __getitem__(self, hashes: Hashes) -> Counts:
        """The counts of each hash, along a new last axis."""
        return self.counts.take(self.index.find(hashes), axis=0)

    def plus(self, rows: Indices, outcomes: Indices | int, each: int = 1) -> Self:
        """A copy in which these events count `each` more."""
        counts = self.counts.copy()
        cells, times = np.unique(rows * counts.shape[1] + outcomes, return_counts=True)
        counts.flat[cells] = (counts.flat[cells] + each * times).clip(0, np.iinfo(counts.dtype).max)
        counts[-1] = 0
        return type(self)(self.index, counts)

    def over(self, keys: Hashes) -> Self:
        """A table with rows for just these sorted hashes."""
        rows = np.append(self.index.find(keys), len(self.index))
        return type(self)(HashIndex(keys), self.counts[rows])


def combine(first: Hashes | Indices, *others: Hashes | Indices | int) -> Hashes:
    """One evenly spread hash for several hashes or small numbers."""
    mixed = np.zeros(first.shape, np.uint64)
    for part in (first, *others):
        mixed = (mixed ^ (mixed >> np.uint64(29))) + np.asarray(part).astype(np.uint64, copy=False)
        mixed = (mixed + np.uint64(1)) * _MIXER
    return mixed


def _powers(base: int, count: int) -> Hashes:
    factors = np.full(count, base, np.uint64)
    factors[0] = 1
    return factors.cumprod()
