"""Counts in the build folder: a part for each batch of files, and one table that merges them.

Every file's name ends in its checksum. A part's metadata lists the keys of the corpus files in it,
and the files of uses by which they can be told apart.
Tasks take and return only paths and small records, so they run on a cluster as they do here.
"""

import io
import json
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import polars as pl
from polars.exceptions import PanicException, PolarsError
from xxhash import xxh3_64_hexdigest

import corpora
from lexforge.files.writing import replacing, scratch_folder

# Raise it when the same file would be counted differently: all counts are then rebuilt.
FORMAT = 1
_MERGED_AT_ONCE = 16
_ROWS_IN_A_GROUP = 1 << 16  # small groups stay in the cache, and are written a third faster
_DAMAGE = (OSError, ValueError, KeyError, PolarsError, PanicException)
# A part is written before the store hears of it, perhaps by another process.
_SECONDS_TO_KEEP_UNCLAIMED = 600


class DamagedCountsError(Exception):
    """A file of counts was missing or damaged, and is now gone."""


class Selection(NamedTuple):
    """The rows of a part that belong to these files, or all its rows."""

    part: Path
    files: list[int] | None = None


def options_text(options: corpora.Options) -> str:
    return json.dumps(asdict(options), sort_keys=True)


def key_of(digest: str, options: str) -> str:
    """Names the counts of this content, read with these options."""
    return xxh3_64_hexdigest(f"{FORMAT} {digest} {options}".encode())


def count_part(
    folder: Path,
    paths: Sequence[Path],
    options: corpora.Options,
    advance: Callable[[int], None] | None = None,
) -> tuple[list[corpora.FileCount], Path]:
    """Count a batch of files into a new part."""
    multiwords = options.multiwords and str(folder / options.multiwords)
    uses: list[str] = []

    def keep(table: pl.DataFrame) -> None:
        uses.append(save(folder, "uses", table).name)

    files, counts = corpora.count_files(
        paths, replace(options, multiwords=multiwords), advance, keep if paths[1:] else None
    )
    text = options_text(options)
    keys = [key_of(file.digest, text) for file in files]
    return files, save(folder, "part", counts, keys=json.dumps(keys), uses=json.dumps(uses))


def restore_part(folder: Path, content: bytes, key: str) -> None:
    """Put back the part of a single file from a copy of its bytes."""
    save(folder, "part", pl.read_parquet(content), keys=json.dumps([key]))


def locate(folder: Path, keys: Collection[str]) -> tuple[list[Selection], set[str]]:
    """Where the counts of these keys are, and the keys that have none. Unused parts are deleted."""
    missing, selections, needed = set(keys), [], set[str]()
    for part in sorted(folder.glob("part-*.parquet")):
        with suppress(FileNotFoundError):
            held, files = _listed(part, "keys"), []
            for number, key in enumerate(held):
                if key in missing:
                    missing.remove(key)
                    files.append(number)
            if files:
                selections.append(Selection(part, files if len(files) < len(held) else None))
            if files or not _is_old(part):
                needed.update([part.name, *_listed(part, "uses")])
    for path in [*folder.glob("part-*.parquet"), *folder.glob("uses-*.parquet")]:
        with suppress(FileNotFoundError):
            if path.name not in needed and _is_old(path):
                path.unlink()
    return selections, missing


def merge_parts(folder: Path, selections: list[Selection], stamp: str, workers: Executor) -> Path:
    """Merge parts on the workers, a few at a time, into the table of this stamp."""
    with scratch_folder(folder) as scratch:
        while len(selections) > _MERGED_AT_ONCE:
            groups = range(0, len(selections), _MERGED_AT_ONCE)
            tasks = [
                workers.submit(_merge, scratch, selections[at : at + _MERGED_AT_ONCE])
                for at in groups
            ]
            selections = [Selection(task.result()) for task in tasks]
        merged = workers.submit(_merge, folder, selections, stamp).result()
    _delete_earlier(merged)
    return merged


def find_merged(folder: Path, stamp: str) -> Path | None:
    if merged := next(folder.glob(f"words-{stamp}-*.parquet"), None):
        _delete_earlier(merged)  # the run that merged it may have been killed first
    return merged


def read(path: Path) -> pl.LazyFrame:
    """The table in a file that is as it was written."""
    with suppress(FileNotFoundError):
        content = path.read_bytes()
        if path.stem.endswith(xxh3_64_hexdigest(content)):
            return pl.scan_parquet(content)
        path.unlink()
    raise DamagedCountsError(path)


def _delete_earlier(merged: Path) -> None:
    for other in set(merged.parent.glob("words-*.parquet")) - {merged}:
        with suppress(OSError):
            if other.stat().st_mtime_ns <= merged.stat().st_mtime_ns:
                other.unlink()


def _is_old(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _SECONDS_TO_KEEP_UNCLAIMED


def _listed(part: Path, name: str) -> list[str]:
    """Empty if it is damaged. One that cannot be opened may be whole, and must not be deleted."""
    with (
        part.open("rb") as file,
        suppress(*_DAMAGE),
    ):
        return list(json.loads(pl.read_parquet_metadata(file)[name]))
    return []


def _selected(part: Path, files: list[int] | None) -> pl.LazyFrame:
    counts = read(part)
    if files is None:
        return counts
    try:
        uses = (read(part.with_name(name)) for name in _listed(part, "uses"))
        return corpora.of_files(counts, uses, files)
    except DamagedCountsError:
        part.unlink(missing_ok=True)  # so that its files are counted again
        raise


def _merge(folder: Path, selections: list[Selection], stamp: str | None = None) -> Path:
    counts = corpora.merge(_selected(*each) for each in selections)
    if stamp is None:
        return save(folder, "part", counts)
    return save(folder, f"words-{stamp}", corpora.by_frequency(counts))


def save(folder: Path, name: str, table: pl.DataFrame, **metadata: str) -> Path:
    buffer = io.BytesIO()
    table.write_parquet(
        buffer,
        compression="lz4",
        statistics=False,
        row_group_size=_ROWS_IN_A_GROUP,
        metadata=metadata,
    )
    content = buffer.getbuffer()
    path = folder / f"{name}-{xxh3_64_hexdigest(content)}.parquet"
    with replacing(path) as file:
        file.write(content)
    return path
