"""Counting the strings between white space, by their hashes.

A block of text has a million tokens, and making a Python or Polars string of each would take
most of the time. So each token becomes a hash, the hashes are sorted, and equal ones are counted
as runs. Only a string that has not been met before is then cut out of the text.

The lowest bits of a token's hash are given up to the number of its source (a site or document).
One sort thus tells how often a string occurs, and in which sources.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpora.hashing import Hashes, Offsets, hash_strings
from corpora.streams import CHUNK, cut_out, split_lines

Indices: TypeAlias = NDArray[np.int64]
SourceSets: TypeAlias = NDArray[np.uint64]  # bit n is set if source n has the string

SOURCE_MASK = np.uint64(64 - 1)  # sources are numbered modulo 64, one for each bit of a set
HASH_MASK = ~SOURCE_MASK

_PIECE_BYTES = 1 << 19  # so that the arrays of a piece stay in the processor's cache
_SPARE_FILTER_BITS, _MOST_FILTER_BITS = 8, 22  # one token in 2 ** 8 passes the filter by chance
_MOST_STRINGS = 2_000_000
_WHITE_SPACE = re.compile(rb"[\0- ]|\Z")


class Uses(NamedTuple):
    """Distinct strings, as hashes or as numbers, with how often and where each occurs."""

    strings: NDArray[Any]
    counts: NDArray[np.int64]
    sources: SourceSets


def summed(parts: Iterable[Uses], size: int) -> Uses:
    """Add up the uses of strings whose numbers are below `size`."""
    counts, sources = np.zeros(size, np.int64), np.zeros(size, np.uint64)
    for part in parts:
        np.add.at(counts, part.strings, part.counts)
        sources[part.strings] |= part.sources
    used = np.flatnonzero(counts)
    return Uses(used, counts[used], sources[used])


class Numbering:
    """Numbers strings as they are first met, in a hash table with linear probing."""

    def __init__(self) -> None:
        self.size = 0
        self._hashes, self._numbers = np.zeros(0, np.uint64), np.zeros(0, np.int32)

    def is_full(self) -> bool:
        """More strings would make a collision likely, so a full one is to be replaced."""
        return self.size > _MOST_STRINGS

    def add(self, hashes: Hashes) -> tuple[Indices, Hashes]:
        """The number of each, and in sorted order those that have just been given the next ones."""
        if (needed := 2 * (self.size + len(hashes))) > len(self._hashes):
            self._grow(needed.bit_length())
        slots = self._slots(hashes)
        numbers = self._numbers.take(slots).astype(np.int64)
        unnumbered = np.flatnonzero(numbers < 0)
        new = np.sort(hashes[unnumbered])
        new = new[_run_starts(new)]
        self._numbers[self._slots(new)] = np.arange(self.size, self.size + len(new))
        numbers[unnumbered] = self._numbers[slots[unnumbered]]
        self.size += len(new)
        return numbers, new

    def _slots(self, hashes: Hashes) -> Indices:
        """Where each hash is in the table. One that is missing takes the first free slot."""
        table, hashes = self._hashes, hashes | np.uint64(1)  # 0 marks a free slot
        slots = (hashes >> np.uint64(65 - len(table).bit_length())).view(np.int64)
        rest = np.flatnonzero(table.take(slots) != hashes)
        while len(rest):
            at, wanted = slots[rest], hashes[rest]
            is_free = table[at] == 0
            table[at[is_free]] = wanted[is_free]
            rest = rest[table[at] != wanted]
            slots[rest] = (slots[rest] + 1) & (len(table) - 1)
        return slots

    def _grow(self, bits: int) -> None:
        taken = np.flatnonzero(self._hashes)
        hashes, numbers = self._hashes[taken], self._numbers[taken]
        self._hashes = np.zeros(1 << bits, np.uint64)
        self._numbers = np.full(1 << bits, -1, np.int32)
        self._numbers[self._slots(hashes)] = numbers


class Tokens(NamedTuple):
    """The strings of a text, in order. Two spaces in a row have an empty one between them."""

    text: bytes
    spaces: NDArray[np.int32]  # token n lies between the bytes spaces[n] and spaces[n + 1]
    keys: Hashes  # each token's hash, with its source in the lowest bits

    @classmethod
    def of(cls, text: bytes, span_starts: Offsets, span_keys: Hashes) -> Self:
        """Split UTF-8 at white space. A hash is XORed with the key of the span it starts in."""
        size = np.count_nonzero(_is_space(text)) + 1
        spaces, keys = np.empty(size + 1, np.int32), np.empty(size, np.uint64)
        spaces[0], done = -1, 0
        for offset, piece in _pieces(text):
            ends = np.flatnonzero(_is_space(piece)[:-CHUNK])
            starts = np.concatenate([[0], ends[:-1] + 1])
            hashes = hash_strings(piece, starts, ends - starts)
            hashes &= HASH_MASK
            here = slice(done, done + len(ends))
            of_spans = _per_token(span_keys, span_starts - offset, starts)
            np.bitwise_xor(hashes, of_spans, out=keys[here])
            np.add(ends, offset, out=spaces[1:][here], casting="unsafe")
            done += len(ends)
        return cls(text, spaces, keys)

    def counted(self, tokens: slice = slice(None)) -> Uses:
        keys = np.sort(self.keys[tokens])
        key_starts = _run_starts(keys)
        distinct = keys.take(key_starts)  # one for each string in each of its sources
        hashes, source_bits = distinct & HASH_MASK, np.uint64(1) << (distinct & SOURCE_MASK)
        hash_starts = _run_starts(hashes)
        return Uses(
            strings=hashes.take(hash_starts),
            counts=np.diff(key_starts.take(hash_starts), append=len(keys)),
            sources=np.bitwise_or.reduceat(source_bits, hash_starts),
        )

    def find(self, hashes: Hashes) -> pl.DataFrame:
        """The `hash`, `token` number, `start` and `end` of each use of these strings, in order."""
        tokens = self._probable(hashes)
        found = {
            "hash": self.keys[tokens] & HASH_MASK,
            "token": tokens,
            "start": self.spaces[tokens] + 1,
            "end": self.spaces[tokens + 1],
        }
        return pl.DataFrame(found).filter(pl.col("hash").is_in(pl.Series(hashes).implode()))

    def strings(self, hashes: Hashes) -> pl.DataFrame:
        """The `string` of each `hash`. `hashes` are sorted."""
        tokens = self._one_use_of(hashes)
        starts, ends = self.spaces[tokens] + 1, self.spaces[tokens + 1]
        lines = cut_out(self.text + bytes(CHUNK), starts, ends, after=ord("\n"))
        return pl.DataFrame({"hash": hashes, "string": split_lines(lines)["line"]})

    def _one_use_of(self, hashes: Hashes) -> Indices:
        # To sort tokens by hash, each one's number takes the place of its hash's low bits.
        # That is several times as fast as `argsort`.
        tokens = self._probable(hashes)
        low_bits = np.uint64((1 << len(self.keys).bit_length()) - 1)
        numbered = (self.keys[tokens] & ~low_bits) | tokens.view(np.uint64)
        tokens = (np.sort(numbered) & low_bits).view(np.int64)
        tokens = tokens[_run_starts(self.keys[tokens] & HASH_MASK)]
        found = self.keys[tokens] & HASH_MASK
        places = np.searchsorted(hashes, found)
        is_wanted = hashes.take(places, mode="clip") == found
        uses = np.empty(len(hashes), np.int64)
        uses[places[is_wanted]] = tokens[is_wanted]
        return uses

    def _probable(self, hashes: Hashes) -> Indices:
        """The tokens with these hashes, and a few more: a Bloom filter on a hash's top bits."""
        bits = min(len(hashes).bit_length() + _SPARE_FILTER_BITS, _MOST_FILTER_BITS)
        shift, step = np.uint64(64 - bits), _PIECE_BYTES // self.keys.itemsize
        is_wanted = np.zeros(1 << bits, np.bool_)
        is_wanted[hashes >> shift] = True
        passes = np.zeros(len(self.keys), np.bool_)
        for first in range(0, len(self.keys) if len(hashes) else 0, step):
            here = slice(first, first + step)
            passes[here] = is_wanted.take((self.keys[here] >> shift).view(np.int64))
        return np.flatnonzero(passes)


def _is_space(text: bytes) -> NDArray[np.bool_]:
    """For each byte. Control characters part strings as a space does."""
    return np.frombuffer(text, np.uint8) <= ord(" ")


def _pieces(text: bytes) -> Iterator[tuple[int, bytes]]:
    """Whole strings, then a space, then room to read a chunk at any of them."""
    start = 0
    while start <= len(text):
        end = next(_WHITE_SPACE.finditer(text, start + _PIECE_BYTES)).start()
        yield start, text[start:end] + b" " * (1 + CHUNK)
        start = end + 1


def _per_token(values: Hashes, span_starts: Offsets, token_starts: Offsets) -> Hashes:
    """Each span's value, repeated for the tokens that start in it."""
    first, last = np.searchsorted(span_starts, [0, token_starts[-1]], "right")
    borders = np.searchsorted(token_starts, span_starts[first:last])
    sizes = np.diff(borders, prepend=0, append=len(token_starts))
    return np.repeat(values[first - 1 : last], sizes)


def _run_starts(values: Hashes) -> Indices:
    """Where each run of equal values begins."""
    differs = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return np.flatnonzero(differs)
