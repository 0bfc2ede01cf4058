"""The spans of a word, in the one order that all arrays of spans follow: by end, then by start.

Arrays hold words of one length, so nothing is ever padded or masked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

import numpy as np

from lexforge.learning.arrays import Indices

Item = TypeVar("Item")


@cache
def all_spans(length: int) -> tuple[Indices, Indices]:
    """The starts and the ends of all spans of a word."""
    ends, starts = np.tril_indices(length + 1, -1)
    return starts, ends


def span_number(start: Any, end: Any) -> Any:
    """Of one span, or of arrays of starts and ends."""
    return end * (end - 1) // 2 + start


def by_length(items: Iterable[Item], word: Callable[[Item], str] = str) -> dict[int, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[len(word(item))].append(item)
    return groups
