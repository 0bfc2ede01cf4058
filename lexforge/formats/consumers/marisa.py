"""A marisa trie that is too large for marisa to build at once, joined from small ones.

marisa builds a trie for the keys of each prefix, and those become the subtrees of one file, at
8 bytes of memory for each node. A trie's nodes are stored level by level, so joining subtrees is
joining their levels. The file is half as large again as marisa's own, which packs its edges too.
"""

import io
import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import Any, NamedTuple

import marisa_trie
import numpy as np
from numpy.typing import NDArray

# A node's edge is one byte, or a link: the place of its several bytes in the tail.
_NODE = np.dtype([("children", "u2"), ("ends_key", "?"), ("is_link", "?"), ("edge", "u4")])
_HEADER = b"We love Marisa.\0"
_SETTINGS = 1 | marisa_trie.TEXT_TAIL | marisa_trie.WEIGHT_ORDER | marisa_trie.DEFAULT_CACHE
_EMPTY_CACHE = b"\xff" * 12 * 256
_NO_BITS = bytes(40)  # an empty bit vector
_BLOCK = 512  # bits for each entry of a bit vector's indexes
_RANK_SHIFTS = np.array([0, 7, 15, 23, 32, 41, 50], np.uint64)  # of a block's words after the first

Nodes = NDArray[np.void]
Bits = NDArray[np.bool_]
Levels = list[list[Nodes]]  # from the root down, each level in pieces


class TrieFile(NamedTuple):
    keys: int
    pieces: Iterator[bytes]


def joined_trie(parts: Iterable[tuple[bytes, Iterable[bytes]]]) -> TrieFile:
    """The trie of each prefix followed by each of its keys, which have no zero byte.

    The prefixes are sorted, and none begins with another.
    """
    tail = bytearray()
    subtrees = [(prefix, _subtree(keys, tail)) for prefix, keys in parts]
    nodes = list(chain.from_iterable(_joined(subtrees, 0)))
    return TrieFile(sum(int(each["ends_key"].sum()) for each in nodes), _pieces(nodes, tail))


def _pieces(nodes: Sequence[Nodes], tail: bytearray) -> Iterator[bytes]:
    """The file, as marisa's `LoudsTrie::write` lays it out."""
    yield _HEADER
    yield from _bit_vector(np.concatenate([[True, False], *map(_unary, nodes), [False]]), (0, 1))
    yield from _bit_vector(np.concatenate([*(each["ends_key"] for each in nodes), [False]]), (1,))
    yield from _bit_vector(np.concatenate([each["is_link"] for each in nodes]), ())
    yield from _vector(b"".join(each["edge"].astype("u1").tobytes() for each in nodes))
    # A link's lowest byte stands where a plain edge does, and its other bytes stand apart.
    width = max(1, math.ceil((len(tail) >> 8).bit_length() / 8))
    links = ((each["edge"][each["is_link"]] >> 8).astype("<u4") for each in nodes)
    extras = b"".join(each.view("u1").reshape(-1, 4)[:, :width].tobytes() for each in links)
    yield from _vector(extras + bytes(-len(extras) % 8))
    yield struct.pack("<IIQ", 8 * width, 256**width - 1, len(extras) // width)
    yield from _vector(bytes(tail))
    yield _NO_BITS  # they mark the ends in a tail that may have zero bytes
    yield from _vector(_EMPTY_CACHE)
    yield struct.pack("<II", nodes[0]["children"][0], _SETTINGS)


def _subtree(keys: Iterable[bytes], tail: bytearray) -> Levels:
    """The levels of marisa's trie of these keys. Its tail is added to `tail`."""
    file = io.BytesIO(marisa_trie.BinaryTrie(keys, num_tries=1).tobytes())
    file.seek(len(_HEADER))
    shape, ends, is_link = _read_bits(file), _read_bits(file), _read_bits(file)
    nodes = np.zeros(len(is_link), _NODE)
    nodes["children"] = np.diff(np.flatnonzero(~shape))[:-1] - 1
    nodes["ends_key"], nodes["is_link"], nodes["edge"] = ends[:-1], is_link, _read_vector(file)
    extras = np.unpackbits(_read_vector(file), bitorder="little")
    width, _, count = struct.unpack("<IIQ", file.read(16))
    high = extras[: count * width].reshape(count, width) @ (256 << np.arange(width, dtype="u4"))
    nodes["edge"][is_link] += high + np.uint32(len(tail))
    tail += _read_vector(file).tobytes()
    levels, start, size = [], 0, 1
    while size:
        levels.append([level := nodes[start : start + size]])
        start, size = start + size, int(level["children"].sum())
    return levels


def _joined(subtrees: Sequence[tuple[bytes, Levels]], depth: int) -> Levels:
    """The node that these prefixes share up to `depth`, with all that is below it."""
    if subtrees and len(subtrees[0][0]) == depth:
        return subtrees[0][1]
    children = []
    for byte, alike in groupby(subtrees, lambda subtree: subtree[0][depth]):
        children.append(child := _joined(list(alike), depth + 1))
        child[0][0]["edge"] = byte
    below = (list(chain(*level)) for level in zip_longest(*children, fillvalue=[]))
    return [[np.array([(len(children), False, False, 0)], _NODE)], *below]


def _unary(nodes: Nodes) -> Bits:
    """The shape of a tree (LOUDS): for each node a 1 for each child, and then a 0."""
    ends = np.cumsum(nodes["children"] + 1, dtype=np.int64)
    bits = np.ones(ends[-1], bool)
    bits[ends - 1] = False
    return bits


def _bit_vector(bits: Bits, selected: Sequence[int]) -> Iterator[bytes]:
    """The bits, how many are set before each word, and where each 512th of `selected` is."""
    packed = np.packbits(bits, bitorder="little").tobytes()
    words = np.frombuffer(packed + bytes(-len(packed) % (_BLOCK // 8)), "<u8")
    before = np.insert(np.bitwise_count(words).cumsum(dtype=np.uint64), 0, 0)
    ranks = np.zeros(len(words) // 8 + 1, [("block", "<u4"), ("words", "<u8")])
    ranks["block"] = before[::8]
    within = before[:-1].reshape(-1, 8)
    ranks["words"][:-1] = ((within[:, 1:] - within[:, :1]) << _RANK_SHIFTS).sum(axis=1)
    yield from _vector(packed + bytes(-len(packed) % 8))
    yield struct.pack("<II", len(bits), before[-1])
    yield from _vector(ranks.tobytes())
    for value in (0, 1):
        yield from _vector(_every_block(bits, value).tobytes() if value in selected else b"")


def _every_block(bits: Bits, value: int) -> NDArray[Any]:
    found, seen, step = [], 0, 1 << 20
    for start in range(0, len(bits), step):
        places = start + np.flatnonzero(bits[start : start + step] == value)
        found.append(places[-seen % _BLOCK :: _BLOCK].copy())
        seen += len(places)
    return np.concatenate([*found, [len(bits)]]).astype("<u4")


def _vector(content: bytes) -> list[bytes]:
    return [struct.pack("<Q", len(content)), content, bytes(-len(content) % 8)]


def _read_vector(file: io.BytesIO) -> NDArray[np.uint8]:
    (size,) = struct.unpack("<Q", file.read(8))
    return np.frombuffer(file.read(size + -size % 8), np.uint8, size)


def _read_bits(file: io.BytesIO) -> Bits:
    packed = _read_vector(file)
    size, _ = struct.unpack("<II", file.read(8))
    for _ in ("ranks", "zeros", "ones"):
        _read_vector(file)
    return np.unpackbits(packed, count=size, bitorder="little").astype(bool)
