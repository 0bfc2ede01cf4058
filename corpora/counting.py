"""Counting files: what came of each, and the words of all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from corpora.errors import CorpusError
from corpora.options import Options
from corpora.passages import Passages
from corpora.streams import is_rereadable, open_stream
from corpora.tally import KeepUses, Tally, by_frequency, merge, with_spread
from corpora.tokens import plain_words

BATCH_FILES = 5000
_LEAST_BYTES, _MOST_BYTES = 1 << 24, 1 << 29  # in a batch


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
    paths: Sequence[Path],
    options: Options,
    advance: Callable[[int], None] | None = None,
    keep_uses: KeepUses | None = None,
) -> tuple[list[FileCount], pl.DataFrame]:
    """What came of each file, and the counts of all that was read, to `merge`.

    To leave out a file, such as one with a problem, keep the uses and give both to `of_files`.
    """
    tally = Tally(options, keep_uses)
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
    counts = tally.counts()
    return [
        x if x.problem else x._replace(words=tally.sizes[n]) for n, x in enumerate(files)
    ], counts


def batches(paths: Iterable[Path], workers: int | None = None) -> Iterator[list[Path]]:
    """Group files into pieces of work that are worth a task. A big file or a pipe is alone.

    The larger a batch, the less it repeats, so a known number of `workers` get about one each.
    """
    sizes = {path: _file_size(path) if is_rereadable(path) else None for path in paths}
    share = sum(filter(None, sizes.values())) // workers if workers else 0
    enough = min(max(share, _LEAST_BYTES), _MOST_BYTES)
    batch: list[Path] = []
    total = 0
    for path, size in sizes.items():
        if size is None or size >= enough:
            yield [path]
            continue
        batch.append(path)
        if (total := total + size) >= enough or len(batch) == BATCH_FILES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _file_size(path: Path) -> int:
    """0 for a file that cannot be reached: reading it will say why."""
    try:
        return path.stat().st_size
    except OSError:
        return 0
