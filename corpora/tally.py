"""Counting passages in memory that grows with the vocabulary, not with the text.

A table of counts has `form`, `count`, `dotted`, `listed` (in a frequency list) and `seen`. Each
source sets one of the 64 bits of `seen`, so tables merge by OR, and the bits give the spread.
A form with a space is a multiword, whose words are counted on their own as well.

Files are counted together, so that a string is cut into words once for all of them. Then the rows
of running text have no `file`, but the `number` of their string. A table of uses has each file's
`count` and `seen` for such numbers, so that `of_files` can take some files out again.
"""

import math
import os
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from corpora.multiwords import MultiwordFinder
from corpora.options import Options
from corpora.passages import Entries, Text, joined
from corpora.strings import SOURCE_MASK, Numbering, Tokens, Uses, summed
from corpora.tokens import split_words

KeepUses = Callable[[pl.DataFrame], None]

MAX_SPREAD = 300
COUNTS = {
    "form": pl.String,
    "count": pl.Int64,
    "dotted": pl.Int64,
    "seen": pl.UInt64,
    "listed": pl.Boolean,
}

_OWNERS = {"file": pl.UInt32, "number": pl.UInt32}
_TOTALS = [pl.col("count", "dotted").sum(), pl.col("seen").bitwise_or(), pl.col("listed").any()]
_TEXT_BYTES = 6 << 20  # the least that is worth a task
_ENTRIES = 2_000_000  # of frequency lists, held before they are cut into words
_STRETCHES = 200_000
_NOWHERE = pl.lit(0, pl.UInt64)
_WORD_ROWS = 6_000_000
_USES = 3_000_000  # held before they are added up
_CORES = os.cpu_count() or 1
# Bounds the blocks in memory, however many files are being read.
_turns = threading.BoundedSemaphore(_CORES + 1)
# Linear counting: n sources are expected to leave 64 * (63/64)^n bits clear.
_SPREADS = pl.Series([*(round(math.log(1 - n / 64, 63 / 64)) for n in range(64)), MAX_SPREAD])


class Tally:
    """The words of one or more files, counted on all cores.

    It gives tables of uses to `keep_uses`. Without that, files cannot be taken out again.
    """

    def __init__(self, options: Options, keep_uses: KeepUses | None = None) -> None:
        self.sizes: Counter[int] = Counter()  # how many words each file has
        self._keep_uses = keep_uses
        # Once it has freed a block this large, glibc keeps memory for reuse instead of handing it
        # back to the kernel after each task, which took a quarter of the time.
        np.empty(31 << 20, np.uint8)
        self._spelling, listing = options.spelling, options.multiwords
        self._finder = MultiwordFinder(Path(listing), self._spelling) if listing else None
        self._threads = ThreadPoolExecutor(_CORES)
        self._tasks: deque[Future[None]] = deque()
        self._texts: list[tuple[int, Text]] = []
        self._text_bytes = 0
        self._strings, self._adding = Numbering(), threading.Lock()
        self._numbers_spent = 0  # by earlier numberings
        self._uses: list[tuple[int, Uses]] = []  # by file
        self._total = summed([], 0)
        self._spelled: list[pl.DataFrame] = []  # the words in each string, by its number
        self._anchors: list[Future[Any]] = []  # of multiwords, among each block's new strings
        self._stretches: list[pl.DataFrame] = []  # of text around those
        self._entries: list[pl.DataFrame] = []
        self._words = [pl.DataFrame(schema=_OWNERS | COUNTS)]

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
            if sum(len(uses.strings) for _, uses in self._uses) > _USES:
                self._add_up()
            if _height(self._stretches) > _STRETCHES:
                self._search_stretches()

    def counts(self) -> pl.DataFrame:
        """Finish, with a table of counts that also has `file` and `number`, and is not merged."""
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
        sources = spans["source"].to_numpy() & SOURCE_MASK
        tokens = Tokens.of(content, spans["start"].to_numpy(), sources)
        firsts = np.searchsorted(tokens.spaces, (text_starts - 1).astype(np.int32))
        counted = [tokens.counted(slice(*pair)) for pair in pairwise([*firsts, None])]
        with self._adding:
            first_new = self._strings.size
            numbers, new = self._strings.add(np.concatenate([each.strings for each in counted]))
            self._anchors.append(anchors := Future[Any]())
            anchors_so_far = list(self._anchors)
        try:
            strings = tokens.strings(new).with_row_index("number", first_new)
            words = split_words(strings, self._spelling)
            self._spelled.append(words)
            anchors.set_result(self._finder and self._finder.anchors(words))
        except BaseException as error:
            anchors.set_exception(error)
            raise
        by_text = np.split(
            numbers, np.cumsum([len(each.strings) for each in counted[:-1]], dtype=int)
        )
        self._uses += [
            (file, uses._replace(strings=own))
            for (file, _), uses, own in zip(texts, counted, by_text, strict=True)
        ]
        if self._finder:
            # A string of this block may have been new in one that another thread is still at.
            known = pl.concat(each.result() for each in anchors_so_far)
            found = self._finder.stretches(tokens, known, text_starts)
            self._stretches.append(found.select("content", file=files[found["text"].to_numpy()]))

    def _finish_tasks(self) -> None:
        while self._tasks:
            self._tasks.popleft().result()

    def _add_up(self) -> None:
        self._finish_tasks()
        by_file, size = defaultdict(list), self._strings.size
        for file, uses in self._uses:
            by_file[file].append(uses)
        self._uses = []
        sums = {file: summed(own, size) if own[1:] else own[0] for file, own in by_file.items()}
        if not sums:
            return
        self._total = summed([self._total, *sums.values()], size)
        words_in = np.bincount(pl.concat(self._spelled)["number"].to_numpy(), minlength=size)
        self.sizes.update(
            {file: int(x.counts @ words_in.take(x.strings)) for file, x in sums.items()}
        )
        if self._keep_uses:
            numbers, counts, seen = map(np.concatenate, zip(*sums.values(), strict=True))
            files = np.repeat(np.array([*sums], np.uint32), [len(x.strings) for x in sums.values()])
            numbers = (numbers + self._numbers_spent).astype(np.uint32)
            self._keep_uses(
                pl.DataFrame({"file": files, "number": numbers, "count": counts, "seen": seen})
            )

    def _cut_strings(self) -> None:
        self._add_up()
        if self._spelled:
            words, (_, counts, seen) = pl.concat(self._spelled), self._total
            at = words["number"].to_numpy()
            number = pl.col("number") + self._numbers_spent
            self._keep(words.with_columns(number, count=counts[at], seen=seen[at], listed=False))
            self._numbers_spent += self._strings.size
            self._strings, self._spelled, self._anchors = Numbering(), [], []
            self._total = summed([], 0)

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
            self.sizes.update(dict(words.group_by("file").agg(pl.col("count").sum()).iter_rows()))
            self._keep(words.with_columns(seen=_NOWHERE, listed=True))

    def _keep(self, words: pl.DataFrame) -> None:
        dotted = pl.col("count") * pl.col("is_dotted")
        absent = (pl.lit(None, kind).alias(x) for x, kind in _OWNERS.items() if x not in words)
        self._words.append(words.with_columns(*absent, dotted=dotted).select(*_OWNERS, *COUNTS))
        # Merging only when the table has doubled keeps the total work linear.
        has_doubled = _height(self._words) > 2 * max(self._words[0].height, _WORD_ROWS)
        if has_doubled and not self._keep_uses:
            total = merge([pl.concat(self._words).lazy()])
            self._words = [pl.concat([self._words[0].clear(), total], how="diagonal")]


def of_files(counts: pl.LazyFrame, uses: Iterable[pl.LazyFrame], files: list[int]) -> pl.LazyFrame:
    """What only some of the files that were counted together have."""
    is_chosen = pl.col("file").is_in(files)
    own = counts.filter(is_chosen).select(*COUNTS)

    def by_number(rows: pl.LazyFrame) -> pl.LazyFrame:
        return rows.group_by("number").agg(pl.col("count").sum(), pl.col("seen").bitwise_or())

    if not (sums := [by_number(each.filter(is_chosen)).collect().lazy() for each in uses]):
        return own
    shared = counts.drop("count", "seen").join(by_number(pl.concat(sums)), on="number")
    dotted = pl.col("count") * (pl.col("dotted") > 0)
    return pl.concat([own, shared.with_columns(dotted=dotted).select(*COUNTS)])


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
