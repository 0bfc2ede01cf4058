"""Working through a stream of words, so that the first answers come soon and memory is bounded."""

from collections.abc import Iterable, Iterator
from itertools import islice

_FIRST, _LARGEST = 2000, 100_000


def growing_batches(words: Iterable[str]) -> Iterator[list[str]]:
    remaining, size = iter(words), _FIRST
    while batch := list(islice(remaining, size)):
        yield batch
        size = min(8 * size, _LARGEST)
