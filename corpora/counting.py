"""Counting files: each whole or not at all, and small ones together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from corpora.errors import CorpusError
from corpora.options import Options
from corpora.passages import Passages
from corpora.streams import is_rereadable, open_stream
from corpora.tally import Tally, by_frequency, merge, with_spread
from corpora.tokens import plain_words

BATCH_BYTES = 1 << 24
BATCH_FILES = 1000


class FileCount(NamedTuple):
    """What came of reading one file."""

    path: Path
    format: str = ""
    digest: str = ""  # of the content, after decompression
    words: int = 0
    skipped: dict[str, int] = {}  # noqa: RUF012
    problem: str = ""  # why the file adds nothing
    remark: str = ""  # which columns were read


def count_words(paths: Iterable[Path], options: Options | None = None) -> pl.DataFrame:
    """The `form`, `count`, `spread` and `dotted` of these files. A damaged one is an error."""
    files, counts = count_files(list(paths), options or Options())
    for file in files:
        if file.problem:
            raise CorpusError(file.problem)
    return with_spread(by_frequency(merge([plain_words(counts).lazy()])))


def count_files(
    paths: Sequence[Path], options: Options, advance: Callable[[int], None] | None = None
) -> tuple[list[FileCount], pl.DataFrame]:
    """What came of each file, and counts to `merge`, whose column `file` is an index into that."""
    tally = Tally(options)
    files = []
    for number, path in enumerate(paths):
        try:
            with open_stream(path, options, advance) as stream:
                passages = Passages(stream)
                for block in passages:
                    tally.add(number, block)
                file = FileCount(path, passages.format, stream.digest(), 0, dict(passages.skipped))
                files.append(file._replace(remark="; ".join(dict.fromkeys(stream.remarks))))
        except CorpusError as error:
            files.append(FileCount(path, problem=str(error)))
    whole = [number for number, file in enumerate(files) if not file.problem]
    counts = tally.counts().filter(pl.col("file").is_in(whole))
    single = counts.filter(~pl.col("form").str.contains(" ", literal=True))
    words = dict(single.group_by("file").agg(pl.col("count").sum()).iter_rows())
    return [file._replace(words=words.get(n, 0)) for n, file in enumerate(files)], counts


def batches(paths: Iterable[Path]) -> Iterator[list[Path]]:
    """Group files into pieces of work that are worth a task. A big file or a pipe is alone."""
    batch: list[Path] = []
    total = 0
    for path in paths:
        size = _file_size(path) if is_rereadable(path) else BATCH_BYTES + 1
        if batch and (total + size > BATCH_BYTES or len(batch) == BATCH_FILES):
            yield batch
            batch, total = [], 0
        batch.append(path)
        total += size
    if batch:
        yield batch


def _file_size(path: Path) -> int:
    """0 for a file that cannot be reached: reading it will say why."""
    try:
        return path.stat().st_size
    except OSError:
        return 0
