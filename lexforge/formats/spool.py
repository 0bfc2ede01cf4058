"""More rows than memory holds, given back in parts by the beginning of their key."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import polars as pl

ROWS_IN_A_PART = 500_000


class Part(NamedTuple):
    prefix: bytes  # with which all of its keys begin
    rows: pl.DataFrame


class Spool:
    """Frames with a binary column `key`. They wait in a nameless file in `folder`."""

    def __init__(self, folder: Path, prefix: bytes = b"") -> None:
        self._folder, self._prefix = folder, prefix
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115, `parts` closes it
        self._places: dict[bytes, list[tuple[int, int]]] = defaultdict(list)  # by the next byte
        self._sizes: Counter[bytes] = Counter()

    def __len__(self) -> int:
        return self._sizes.total()

    def add(self, rows: pl.DataFrame) -> None:
        next_byte = pl.col("key").bin.slice(len(self._prefix), 1).alias("byte")
        groups = rows.with_columns(next_byte).partition_by("byte", as_dict=True, include_key=False)
        for (byte,), group in groups.items():
            group.write_ipc_stream(packed := io.BytesIO(), compression="lz4")
            self._places[byte].append((self._file.tell(), self._file.write(packed.getbuffer())))
            self._sizes[byte] += len(group)

    def parts(self) -> Iterator[Part]:
        """In the order of their prefixes, once. A key's rows are together, as they were added."""
        with self._file:
            for byte, size in sorted(self._sizes.items()):
                if size <= ROWS_IN_A_PART or not byte:
                    yield Part(self._prefix + byte, pl.concat(self._read(byte)))
                else:
                    finer = Spool(self._folder, self._prefix + byte)
                    for rows in _joined(self._read(byte)):
                        finer.add(rows)
                    yield from finer.parts()

    def _read(self, byte: bytes) -> Iterator[pl.DataFrame]:
        for start, length in self._places[byte]:
            self._file.seek(start)
            yield pl.read_ipc_stream(self._file.read(length))


def _joined(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Fewer and larger frames, or each further byte would cut them smaller still."""
    for frame in frames:
        while len(frame) < ROWS_IN_A_PART and (more := next(frames, None)) is not None:
            frame = pl.concat([frame, more])
        yield frame
