"""A corpus file as blocks of UTF-8 of bounded size, whatever its compression and encoding."""

import codecs
import sys
import tarfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from xxhash import xxh3_128

from corpora.errors import CorpusError
from corpora.options import Options
from corpora.unpacking import damaged, undecodable, unpacked

STANDARD_INPUT = Path("-")
HEAD_BYTES = 1 << 16
BLOCK_BYTES = 1 << 23
MAX_RECORD_BYTES = 1 << 25  # counting a record takes some sixteen times its size
CHUNK = 16  # bytes
LINE_ENDS = (b"\n", b"\r")


class Stream:
    """Decompressed bytes, read once. `head` shows the first of them without using them up."""

    def __init__(self, name: str, raw: IO[bytes], options: Options, path: Path | None = None):
        self.name = name
        self.options = options
        self.path = path  # None if the bytes cannot be read a second time
        self.line_number = 1  # of the first line of the current block
        self.remarks: list[str] = []  # what a reader chose, for the report
        self.on_read: Callable[[], None] = lambda: None
        self._raw = raw
        self._digest = xxh3_128()
        self.head = self._unread = raw.read(HEAD_BYTES)

    @cached_property
    def head_text(self) -> str:
        return self.head.decode(self.options.encoding, "replace").removeprefix("\ufeff")

    @cached_property
    def head_lines(self) -> list[str]:
        """Lines from both ends of the head, none blank, to recognise the format by."""
        lines = self.head_text.replace("\r", "\n").split("\n")
        if len(self.head) == HEAD_BYTES and len(lines) > 1:
            lines.pop()  # cut short
        filled = [line for line in lines if line.strip()]
        return filled[:100] + filled[100:][-100:]

    def read(self, size: int) -> bytes:
        """Up to `size` bytes, in the file's own encoding."""
        data, self._unread = self._unread[:size], self._unread[size:]
        data += self._raw.read(size - len(data))
        self._digest.update(data)
        self.on_read()
        return data

    def digest(self) -> str:
        """Identify the content. This reads to the end, where a compressed file's checksum is."""
        while self.read(BLOCK_BYTES):
            pass
        return self._digest.hexdigest()

    def utf8(self) -> Iterator[bytes]:
        """The content in pieces that are cut anywhere, without a BOM."""
        decoder = codecs.getincrementaldecoder(self.options.encoding)()
        bom = codecs.BOM_UTF8
        try:
            while data := self.read(BLOCK_BYTES):
                piece = data if self.options.is_utf8 else decoder.decode(data).encode()
                yield piece.removeprefix(bom)
                bom = b""
            decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise self._undecodable(error) from None

    def blocks(self, ends: Sequence[bytes] = LINE_ENDS) -> Iterator[bytes]:
        """Blocks of valid UTF-8. Each stops after the first kind of `ends` that it holds."""
        for block in self._cut(ends):
            try:
                pl.Series([block]).cast(pl.String)  # ten times as fast as decoding it
            except pl.exceptions.PolarsError:
                self._decode(block)
            yield block
            self.line_number += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))

    def lines(self, ends: Sequence[bytes] = LINE_ENDS) -> Iterator[pl.DataFrame]:
        """Each block as a frame with the column `line`."""
        for block in self.blocks(ends):
            yield split_lines(block if b"\n" in block else block.replace(b"\r", b"\n"))

    def _cut(self, ends: Sequence[bytes]) -> Iterator[bytes]:
        rest = b""
        pieces = self.utf8()
        piece = next(pieces, b"")
        for following in pieces:
            cut = next((at + len(end) for end in ends if (at := piece.rfind(end)) >= 0), 0)
            if cut:
                yield b"".join((rest, memoryview(piece)[:cut]))
                rest = b""
            rest += piece[cut:]
            if len(rest) > MAX_RECORD_BYTES:
                raise self.error(
                    f"a line has over {MAX_RECORD_BYTES >> 20} MB. Split it, or save its text as "
                    "plain text, whose lines may be of any length if they have spaces."
                )
            piece = following
        if rest or piece:
            yield rest + piece

    def _decode(self, block: bytes) -> None:
        try:
            block.decode()
        except UnicodeDecodeError as error:
            raise self._undecodable(error) from None

    def error(self, message: str, row: int = 0) -> CorpusError:
        """An error at this row of the current block."""
        return self.error_at(self.line_number + row, message)

    def error_at(self, line_number: int, message: str) -> CorpusError:
        return CorpusError(f"{self.name}:{line_number}: {message}")

    def _undecodable(self, error: UnicodeError) -> CorpusError:
        row, message = undecodable(error, self.options.encoding)
        return self.error(message, row)


@contextmanager
def open_stream(
    path: Path, options: Options, advance: Callable[[int], None] | None = None
) -> Iterator[Stream]:
    """Open a file or `-`. Any failure to read it, in the block too, becomes a CorpusError.

    `advance` is told how many more bytes of the file have been read.
    """
    name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        with ExitStack() as stack:
            file = (
                sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            )
            raw = stack.enter_context(unpacked(file, name))
            stream = Stream(name, raw, options, path if is_rereadable(path) else None)
            if advance and stream.path:
                stream.on_read = _reporter(file, advance)
            yield stream
    except tarfile.TarError as error:
        raise damaged(name, error) from None
    except OSError as error:
        raise CorpusError(f"Cannot read {name}: {error.strerror or error}.") from None


def split_lines(block: bytes) -> pl.DataFrame:
    """The column `line`, without line ends."""
    # Polars would take a text that starts with "x^" for zlib data.
    return pl.read_lines(b"\n" + block, name="line")[1:]


def chunks_of(buffer: bytes | bytearray) -> NDArray[np.void]:
    """The chunk that starts at each byte. NumPy moves one as fast as it moves a byte."""
    return np.ndarray(len(buffer) - CHUNK + 1, f"V{CHUNK}", buffer, strides=(1,))


def cut_out(text: bytes, starts: NDArray[Any], ends: NDArray[Any], after: ArrayLike) -> bytes:
    """These slices, each followed by its byte of `after`. The text must end in a spare chunk."""
    if not len(starts):
        return b""
    sizes = ends - starts
    stops = np.cumsum(sizes + 1) - 1
    places = stops - sizes
    joined = bytearray(int(stops[-1]) + CHUNK)
    source, target = chunks_of(text), chunks_of(joined)
    # What a chunk holds past the end of its slice is overwritten by the next.
    target[places] = source[starts]
    longer = np.flatnonzero(sizes > CHUNK)
    further = (sizes[longer] - 1) // CHUNK
    owners = np.repeat(longer, further)
    back = (np.repeat(np.cumsum(further), further) - np.arange(len(owners))) * CHUNK
    target[stops[owners] - back] = source[ends[owners] - back]
    np.frombuffer(joined, np.uint8)[stops] = after
    return bytes(joined[: 1 - CHUNK])


def is_rereadable(path: Path) -> bool:
    """False for standard input and pipes, such as the shell's `<(command)`."""
    return path != STANDARD_INPUT and not (path.is_fifo() or path.is_char_device())


def _reporter(file: IO[bytes], advance: Callable[[int], None]) -> Callable[[], None]:
    reported = 0

    def report() -> None:
        nonlocal reported
        advance(file.tell() - reported)
        reported = file.tell()

    return report
