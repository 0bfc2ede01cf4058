"""Array types that say what an array holds, and ragged arrays."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain, count
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Hashes: TypeAlias = NDArray[np.uint64]
Indices: TypeAlias = NDArray[np.integer[Any]]  # positions in another array, or numbers of things
Counts: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Scores: TypeAlias = NDArray[np.floating[Any]]  # the higher, the better
Floats: TypeAlias = NDArray[np.floating[Any]]  # weights, gradients, vectors
Sparse: TypeAlias = csr_array
NamedArrays: TypeAlias = dict[str, NDArray[Any]]  # as a model file holds them
Item = TypeVar("Item", bound=Hashable)

# Finite, so that sums and differences of impossible scores stay numbers.
IMPOSSIBLE = -1e4


class Ragged:
    """Rows of uneven length, end to end in one array: sentences' tokens, or words' candidates.

    The examples are for rows of the lengths 2 and 3.
    """

    def __init__(self, lengths: Counts) -> None:
        self.lengths = lengths

    @classmethod
    def of_rows(cls, rows: Indices, count: int = 0) -> Self:
        """From each item's row, in rising order. There are at least `count` rows."""
        return cls(np.bincount(rows, minlength=count))

    @cached_property
    def starts(self) -> Indices:
        """Each row's first item: 0, 2."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def rows(self) -> Indices:
        """Each item's row: 0, 0, 1, 1, 1."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    @cached_property
    def positions(self) -> Indices:
        """Each item's place in its row: 0, 1, 0, 1, 2."""
        return np.arange(self.lengths.sum()) - self.starts.repeat(self.lengths)

    def items_of(self, rows: Indices) -> Indices:
        """The items of these rows, end to end: 2, 3, 4, 0, 1 for the rows 1, 0."""
        lengths = self.lengths[rows]
        return self.starts[rows].repeat(lengths) + Ragged(lengths).positions

    def pairs(self, rows: Indices) -> tuple[Indices, Indices]:
        """`items_of`, and before it each item's place in `rows`: 0, 0, 0, 1, 1."""
        return Ragged(self.lengths[rows]).rows, self.items_of(rows)

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """For each item, the `np.add` or the `np.maximum` of its row."""
        filled = self.lengths > 0
        by_row: Floats = operation.reduceat(values, self.starts[filled])
        return by_row.repeat(self.lengths[filled], axis=0)

    def softmax(self, scores: Scores) -> Floats:
        weights = np.exp(scores - self.reduce(np.maximum, scores))
        return np.asarray(weights / self.reduce(np.add, weights))

    def best(self, scores: Scores, count: int) -> Indices:
        """The `count` best items of each row, the best first."""
        # One sort of floats is several times faster than a sort by two keys.
        behind = (self.reduce(np.maximum, scores) - scores).astype(np.float64)
        order: Indices = np.argsort(self.rows + behind / (behind + 1), kind="stable")
        return order[self.positions < count]


def sums(groups: Indices, values: Floats | Counts | Mask, count: int = 0) -> Floats:
    """The sum of each group's values. There are at least `count` groups."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def shared_sums(keys: Hashes | Indices, values: Floats) -> Floats:
    """For each item, the sum of the values of all items with its key."""
    _, groups = np.unique(keys, return_inverse=True)
    return sums(groups, values)[groups]


def best_of_each(keys: Hashes, scores: Scores) -> Indices:
    """For each distinct key, in rising order, its best item. A tie goes to the earlier one."""
    order: Indices = np.argsort(-scores, kind="stable")
    return order[np.unique(keys[order], return_index=True)[1]]


def numbered(items: Iterable[Item]) -> tuple[list[Item], Indices]:
    """The distinct items in the order of their coming, and each item's place among them."""
    places: dict[Item, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), int)
    return list(places), numbers


def blocks(total: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, total, size)]


def indicator(rows: Iterable[Sequence[int]], width: int) -> Sparse:
    """A matrix that has a one in the listed columns of each row."""
    listed = list(rows)
    ends = np.cumsum([0, *map(len, listed)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(listed), np.int32, ends[-1])
    return csr_array((np.ones(len(columns), np.float32), columns, ends), (len(listed), width))
