"""Hashing every string of a text at once, in NumPy, without cutting any of them out.

A string is read in chunks of 16 bytes. Most words fit in one, so one pass over the array of
strings hashes nearly all; only the longer ones take part in further passes.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from corpora.streams import CHUNK, chunks_of

Hashes: TypeAlias = NDArray[np.uint64]
Offsets: TypeAlias = NDArray[np.int64]  # in bytes

_MOST_CHUNKS = 4  # a longer string, such as an address, is rare enough to be hashed on its own
# Mask n keeps the first n bytes of a chunk, and clears what follows the string in the text.
_MASKS = np.array([b"\xff" * n for n in range(CHUNK + 1)], f"S{CHUNK}")
# Large odd multipliers, from MurmurHash and its kin, which spread each bit over the higher ones.
_MIXER, _FIRST_HALF, _SECOND_HALF = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64
)


def hash_strings(text: bytes, starts: Offsets, sizes: Offsets) -> Hashes:
    """A hash of each `text[start : start + size]`. The text must end in a spare chunk."""
    hashes = _hash_chunks(text, starts, sizes)
    longer = np.flatnonzero(sizes > CHUNK)
    for done in range(CHUNK, _MOST_CHUNKS * CHUNK, CHUNK):
        following = _hash_chunks(text, starts[longer] + done, sizes[longer] - done)
        hashes[longer] = _mixed(hashes[longer]) + following
        longer = longer[sizes[longer] > done + CHUNK]
    spans = zip(starts[longer].tolist(), sizes[longer].tolist(), strict=True)
    hashes[longer] = [xxh3_64_intdigest(text[start : start + size]) for start, size in spans]
    return hashes


def _hash_chunks(text: bytes, starts: Offsets, sizes: Offsets) -> Hashes:
    """A hash of the first chunk of each string, which is read as two 64-bit halves."""
    halves = chunks_of(text)[starts].view(np.uint64)
    halves &= _MASKS.take(sizes, mode="clip").view(np.uint64)
    halves = _mixed(halves)
    return np.asarray(halves[::2] * _FIRST_HALF + halves[1::2] * _SECOND_HALF)


def _mixed(values: Hashes) -> Hashes:
    """Multiply, then fold the well-mixed high bits into the low ones. It works in place."""
    values *= _MIXER
    values ^= values >> np.uint64(32)
    return values
