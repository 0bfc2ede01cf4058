"""A model's parts as the plain arrays that its file holds, under dotted names, and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import issparse

from lexforge.learning.arrays import NamedArrays, Sparse
from lexforge.learning.hashing import CountTable, HashIndex

_SPARSE = ("data", "indices", "indptr", "shape")


def pack(parts: Mapping[str, Any], prefix: str = "") -> NamedArrays:
    """Copy arrays, sparse matrices, count tables, sets of words, and mappings of any of these."""
    arrays: NamedArrays = {}
    for name, part in parts.items():
        if issparse(part):
            part = {field: getattr(part, field) for field in _SPARSE}
        elif isinstance(part, CountTable):
            part = {"keys": part.index.keys, "counts": part.counts}
        elif isinstance(part, frozenset):
            part = np.frombuffer("\n".join(sorted(part)).encode(), np.uint8)
        is_nested = isinstance(part, Mapping)
        arrays |= pack(part, f"{prefix}{name}.") if is_nested else {prefix + name: np.array(part)}
    return arrays


def within(arrays: NamedArrays, name: str) -> NamedArrays:
    """The arrays of the mapping that was packed under this name."""
    return {key[len(name) + 1 :]: arrays[key] for key in arrays if key.startswith(f"{name}.")}


def unpack_sparse(arrays: NamedArrays, name: str) -> Sparse:
    *content, shape = (arrays[f"{name}.{field}"] for field in _SPARSE)
    matrix = Sparse(tuple(content), tuple(shape))
    matrix.check_format()
    return matrix


def unpack_table(arrays: NamedArrays, name: str) -> CountTable:
    return CountTable(HashIndex(arrays[f"{name}.keys"]), arrays[f"{name}.counts"])


def unpack_words(arrays: NamedArrays, name: str) -> frozenset[str]:
    return frozenset(filter(None, arrays[name].tobytes().decode().split("\n")))
