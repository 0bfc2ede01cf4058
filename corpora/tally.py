"""Counting passages in memory that grows with the vocabulary, not with the text.

A table of counts has `form`, `count`, `dotted`, `listed` (in a frequency list) and `seen`. Each
source sets one of the 64 bits of `seen`, so tables merge by OR, and the bits give the spread.
A form with a space is a multiword, whose words are counted on their own as well.
"""

import math
import os
import threading
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from corpora.multiwords import MultiwordFinder
from corpora.options import Options
from corpora.passages import Entries, Text, joined
from corpora.strings import HASH_MASK, SOURCE_MASK, RunningTotal, Tokens
from corpora.tokens import split_words

MAX_SPREAD = 300
COUNTS = {
    "form": pl.String,
    "count": pl.Int64,
    "dotted": pl.Int64,
    "seen": pl.UInt64,
    "listed": pl.Boolean,
}

_TOTALS = [pl.col("count", "dotted").sum(), pl.col("seen").bitwise_or(), pl.col("listed").any()]
_TEXT_BYTES = 6 << 20  # the least that is worth a task
_ENTRIES = 2_000_000  # of frequency lists, held before they are cut into words
_STRETCHES = 200_000
_NOWHERE = pl.lit(0, pl.UInt64)
_WORD_ROWS = 6_000_000
_CORES = os.cpu_count() or 1
# Bounds the blocks in memory, however many files are being read.
_turns = threading.BoundedSemaphore(_CORES + 1)
# Linear counting: n sources are expected to leave 64 * (63/64)^n bits clear.
_SPREADS = pl.Series([*(round(math.log(1 - n / 64, 63 / 64)) for n in range(64)), MAX_SPREAD])


class Tally:
    """The words of one or more files, each under its own number. Counts on all cores."""

    def __init__(self, options: Options) -> None:
        # Once it has freed a block this large, glibc keeps memory for reuse instead of handing it
        # back to the kernel after each task, which took a quarter of the time.
        np.empty(31 << 20, np.uint8)
        self._spelling, listing = options.spelling, options.multiwords
        self._finder = MultiwordFinder(Path(listing), self._spelling) if listing else None
        self._threads = ThreadPoolExecutor(_CORES)
        self._tasks: deque[Future[None]] = deque()
        self._texts: list[tuple[int, Text]] = []
        self._text_bytes = 0
        self._strings = RunningTotal()
        self._adding = threading.Lock()
        self._spelled: list[pl.DataFrame] = []  # the words in each string, by its hash
        self._anchors: list[Future[Any]] = []  # of multiwords, among each block's new strings
        self._stretches: list[pl.DataFrame] = []  # of text around those
        self._entries: list[pl.DataFrame] = []
        self._words = [pl.DataFrame(schema={"file": pl.UInt32, **COUNTS})]

    def add(self, file: int, block: Text | Entries) -> None:
        if isinstance(block, Entries):
            self._entries.append(block.table.with_columns(file=pl.lit(file, pl.UInt32)))
            if _height(self._entries) > _ENTRIES:
                self._cut_entries()
            return
        self._texts.append((file, block))
        self._text_bytes += len(block.content)
        if self._text_bytes >= _TEXT_BYTES:
            self._submit()
            if self._strings.is_full() or _height(self._spelled) > _WORD_ROWS:
                self._cut_strings()
            if _height(self._stretches) > _STRETCHES:
                self._search_stretches()

    def counts(self) -> pl.DataFrame:
        """Finish, with a table of counts that has the further column `file`, and is not merged."""
        with self._threads:
            self._submit()
            self._cut_strings()
        self._search_stretches()
        self._cut_entries()
        return pl.concat(self._words)

    def _submit(self) -> None:
        while self._tasks and self._tasks[0].done():
            self._tasks.popleft().result()
        if self._texts:
            _turns.acquire()
            self._tasks.append(self._threads.submit(self._count, self._texts))
            self._tasks[-1].add_done_callback(lambda _: _turns.release())
            self._texts, self._text_bytes = [], 0

    def _count(self, texts: list[tuple[int, Text]]) -> None:
        content, spans = joined([text for _, text in texts])
        files = np.array([file for file, _ in texts], np.uint32)
        text_starts = spans.filter(pl.col("part").is_first_distinct())["start"].to_numpy()
        # With the file in its hash, the same string is counted apart for each file.
        salts = pl.Series(files[spans["part"].to_numpy()]).hash().to_numpy() & HASH_MASK
        sources = spans["source"].to_numpy() & SOURCE_MASK
        tokens = Tokens.of(content, spans["start"].to_numpy(), salts | sources)
        counted = tokens.counted()
        with self._adding:
            new = self._strings.add(counted)
            self._anchors.append(anchors := Future[Any]())
            anchors_so_far = list(self._anchors)
        try:
            strings = tokens.strings(new)
            text = np.searchsorted(text_starts, strings["start"].to_numpy(), "right") - 1
            words = split_words(strings.select("hash", "string", file=files[text]), self._spelling)
            self._spelled.append(words)
            anchors.set_result(self._finder and self._finder.anchors(words))
        except BaseException as error:
            anchors.set_exception(error)
            raise
        if self._finder:
            # A string of this block may have been new in one that another thread is still at.
            known = pl.concat(each.result() for each in anchors_so_far)
            found = self._finder.stretches(tokens, known, text_starts)
            self._stretches.append(found.select("content", file=files[found["text"].to_numpy()]))

    def _finish_tasks(self) -> None:
        while self._tasks:
            self._tasks.popleft().result()

    def _cut_strings(self) -> None:
        self._finish_tasks()
        if self._spelled:
            total, words = self._strings.total, pl.concat(self._spelled)
            self._strings, self._spelled, self._anchors = RunningTotal(), [], []
            hashes = words["hash"].to_numpy()
            at, order = np.empty(len(hashes), np.int64), np.argsort(hashes)
            at[order] = np.searchsorted(total.hashes, hashes[order])  # much faster in order
            counts, seen = total.counts[at], total.sources[at]
            self._keep(words.with_columns(count=counts, seen=seen, listed=False))

    def _search_stretches(self) -> None:
        self._finish_tasks()
        if self._finder and self._stretches:
            found, self._stretches = self._finder.find(pl.concat(self._stretches)), []
            uses = found.group_by("file", "form").agg(count=pl.len().cast(pl.Int64))
            self._keep(uses.with_columns(seen=_NOWHERE, listed=False, is_dotted=False))

    def _cut_entries(self) -> None:
        if self._entries:
            entries = pl.concat(self._entries).rename({"text": "string", "weight": "count"})
            self._entries = []
            words = split_words(entries, self._spelling)
            self._keep(words.with_columns(seen=_NOWHERE, listed=True))

    def _keep(self, words: pl.DataFrame) -> None:
        dotted = pl.col("count") * pl.col("is_dotted")
        self._words.append(words.with_columns(dotted=dotted).select("file", *COUNTS))
        # Merging only when the table has doubled keeps the total work linear.
        if _height(self._words) > 2 * max(self._words[0].height, _WORD_ROWS):
            words_by_file = pl.concat(self._words).lazy().group_by("file", "form")
            self._words = [words_by_file.agg(_TOTALS).collect(engine="streaming")]


def merge(tables: Iterable[pl.LazyFrame]) -> pl.DataFrame:
    """Add up tables of counts."""
    together = pl.concat([pl.LazyFrame(schema=COUNTS), *(each.select(*COUNTS) for each in tables)])
    return together.group_by("form").agg(_TOTALS).collect(engine="streaming")


def by_frequency(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.sort("count", "form", descending=[True, False])


def with_spread(counts: pl.DataFrame) -> pl.DataFrame:
    """A merged table as `form`, `count`, `spread` and `dotted`."""
    estimate = pl.lit(_SPREADS).gather(pl.col("seen").bitwise_count_ones())
    spread = pl.when(~pl.col("listed")).then(pl.min_horizontal(estimate, "count"))
    return counts.select("form", "count", spread.alias("spread"), "dotted")


def _height(tables: list[pl.DataFrame]) -> int:
    return sum(table.height for table in tables)
