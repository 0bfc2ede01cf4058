"""Reading users' files."""

import io
import sys
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, cast, get_args, get_origin

from corpora.errors import CorpusError
from corpora.unpacking import check_encoding, check_text, undecodable, unpacked
from corpora.workbooks import Sheet, may_be_workbook, read_sheets
from lexforge import progress
from lexforge.errors import LexforgeError

STANDARD_STREAM = Path("-")
MAX_LINE_LENGTH = 10_000_000
MAX_TOML_BYTES = 1_000_000


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a file, compressed (gz, bz2, xz, zst) or not; `-` is standard input."""
    opened = nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb")
    with opened as file, as_our_errors(), unpacked(file, name_of(path)) as stream:
        yield stream


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines of a text file in NFC, without line ends or a BOM; of a workbook as TSV."""
    with open_bytes(path) as stream:
        yield from decode_lines(stream, name_of(path), encoding)


def decode_lines(stream: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """Like `read_lines`, for a stream that is already open."""
    buffered = _buffered(stream)
    with as_our_errors():
        check_encoding(encoding)
        if may_be_workbook(buffered.peek()):
            first, *others = _sheets(buffered, name)
            if others:
                progress.note(f"Read {first.name}, and not {len(others)} further sheet(s).")
            yield from first.lines
            return
        check_text(name, buffered.peek(), encoding)
    text = io.TextIOWrapper(buffered, encoding)
    number = 0
    try:
        while line := text.readline(MAX_LINE_LENGTH + 1):
            number += 1
            line = line.removesuffix("\n")
            if len(line) > MAX_LINE_LENGTH:
                raise LexforgeError(
                    f"{name}:{number}: a line may have at most {MAX_LINE_LENGTH:,} characters."
                )
            # Files that were joined have a BOM at each seam.
            yield unicodedata.normalize("NFC", line.removeprefix("\ufeff"))
    except UnicodeError as error:
        line_ends, message = undecodable(error, encoding)
        raise LexforgeError(f"{name}:{number + line_ends + 1}: {message}") from None


def read_tables(path: Path, encoding: str = "utf-8") -> list[Sheet]:
    """The lines of each sheet of a workbook, or those of a text file."""
    with open_bytes(path) as stream:
        buffered = _buffered(stream)
        if may_be_workbook(buffered.peek()):
            return _sheets(buffered, name_of(path))
        return [Sheet(name_of(path), list(decode_lines(buffered, name_of(path), encoding)))]


def read_toml(path: Path) -> dict[str, Any]:
    """A file of settings, in NFC."""
    with path.open("rb") as file:
        content = file.read(MAX_TOML_BYTES + 1)
    if len(content) > MAX_TOML_BYTES:
        raise LexforgeError(f"{path}: a TOML file may have at most {MAX_TOML_BYTES:,} bytes.")
    try:
        return tomllib.loads(unicodedata.normalize("NFC", content.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise LexforgeError(f"{path} is not TOML, which is always UTF-8. Save it so.") from None
    except (ValueError, RecursionError) as error:
        raise LexforgeError(f"{path} is not TOML: {error}. Correct it there.") from None


def has_type(value: object, kind: Any) -> bool:
    """Whether a value from TOML is of a type such as `dict[str, list[str]]`."""
    if not isinstance(value, get_origin(kind) or kind):
        return False
    members: Any = value.values() if isinstance(value, dict) else value
    return not get_args(kind) or all(has_type(each, get_args(kind)[-1]) for each in members)


@contextmanager
def as_our_errors() -> Iterator[None]:
    """`corpora` unpacks every file, but a caller who reads no corpus expects LexforgeError."""
    try:
        yield
    except CorpusError as error:
        raise LexforgeError(str(error)) from None


def _buffered(stream: BinaryIO) -> Any:
    # A second buffer on a terminal would wait for a second Ctrl-D.
    is_buffered = isinstance(stream, io.BufferedReader)
    return stream if is_buffered else io.BufferedReader(cast(io.RawIOBase, stream))


def _sheets(stream: BinaryIO, name: str) -> list[Sheet]:
    return [
        Sheet(title, [unicodedata.normalize("NFC", line) for line in lines])
        for title, lines in read_sheets(stream.read, name)
    ]
