"""From a file's bytes to those of its text: compression, and what is no text at all."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from xopen import xopen

from corpora.errors import CorpusError

# Text packs to a fifth, a dix to a twentieth and Sloleks XML to a fiftieth.
MAX_RATIO = 250
_SIP_BYTES = 1 << 16

_COMPRESSIONS = {
    b"\x1f\x8b": "gz",
    b"BZh": "bz2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
    b"\x50\x2a\x4d\x18": "zst",  # as pzstd begins it
}
_SAVE_AS_TEXT = 'Save it as plain text, or a damaged or huge sheet as "CSV UTF-8".'
_NOT_TEXT = {
    b"PK\x03\x04": f"a zip archive or an office document. Unpack an archive. {_SAVE_AS_TEXT}",
    b"\xd0\xcf\x11\xe0": f"an office document. {_SAVE_AS_TEXT}",
    b"{\\rtf": "an RTF document. Save it as plain text.",
    b"%PDF-": "a PDF document. Take out its text first, for example with pdftotext.",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first.",
    b"Rar!\x1a": "a RAR archive. Unpack it first.",
    b"PAR1": "a Parquet table. Save it as text first.",
    b"SQLite format 3\0": "a database. If it is a store, name it with --store.",
}


@contextmanager
def unpacked(file: Any, name: str) -> Iterator[BinaryIO]:
    """What a buffered file holds, compressed or not. Reading it may raise a CorpusError."""
    # Names mislead: samples of hrWaC are plain text called .gz.
    magic = file.peek(8)
    for signature, compression in _COMPRESSIONS.items():
        if magic.startswith(signature):
            packed = _Packed(file)
            with xopen(cast(BinaryIO, packed), "rb", threads=0, format=compression) as stream:
                yield cast(BinaryIO, _Unpacked(stream, packed, name))
            return
    yield file


def check_ratio(name: str, packed_size: int, unpacked_size: int) -> None:
    """Refuse a decompression bomb. Up to 16 MB pass at any ratio."""
    if unpacked_size > MAX_RATIO * max(packed_size, _SIP_BYTES):
        raise CorpusError(
            f"{name} unpacks to over {MAX_RATIO} times its size, which real text does not. "
            "If you trust it, unpack it first."
        )


def check_encoding(encoding: str) -> None:
    try:
        b"\0\0\0\0".decode(encoding, "replace")
    except (LookupError, ValueError):
        raise CorpusError(f"Unknown encoding {encoding!r}. Try cp1250 or utf-16.") from None


def check_text(name: str, head: bytes, encoding: str) -> None:
    """Refuse a file whose first bytes show that it is no text in this encoding."""
    for signature, description in _NOT_TEXT.items():
        if head.startswith(signature):
            raise CorpusError(f"{name} is {description}")
    if head[:800].decode(encoding, "replace")[:200].count("\0") > 1:
        raise CorpusError(
            f"{name} is not text in {encoding}. If it is UTF-16, add --encoding utf-16."
        )
    # In cp1250, UTF-8 decodes without an error: "Naša" as "NaĹˇa".
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    is_utf8 = not as_utf8.isascii() and "\ufffd" not in as_utf8
    if is_utf8 and not codecs.lookup(encoding).name.startswith("utf"):
        raise CorpusError(f"{name} is UTF-8, not {encoding}. Give it without --encoding.")


def undecodable(error: UnicodeError, encoding: str) -> tuple[int, str]:
    """After how many line ends of its piece of the file a decoder failed, and what to tell."""
    if not isinstance(error, UnicodeDecodeError) or "BOM" in error.reason:
        return 0, f"the text is not {encoding} with a BOM. Try --encoding {encoding}-le."
    return error.object[: error.start].decode(encoding, "replace").count("\n"), (
        f"byte {error.object[error.start]:#x} is not {encoding}. "
        "Name this file's encoding with --encoding, for example cp1250 or utf-16."
    )


def damaged(name: str, error: BaseException) -> CorpusError:
    return CorpusError(f"{name} is damaged or cut short ({error}). Fetch it again.")


class _Packed(io.BufferedIOBase):
    """Gives little at a time, so that `size` is what the decompressor has used and not hoarded."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        data = self._file.read(size if size and 0 < size < _SIP_BYTES else _SIP_BYTES)
        self.size += len(data)
        return data


class _Unpacked(io.BufferedIOBase):
    def __init__(self, stream: BinaryIO, packed: _Packed, name: str) -> None:
        self._stream, self._packed, self._name = stream, packed, name
        self._size = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        try:
            data = self._stream.read(-1 if size is None else size)
        except (CorpusError, MemoryError):
            raise
        except Exception as error:  # each decompressor that xopen may choose has its own kind
            raise damaged(self._name, error) from None
        self._size += len(data)
        check_ratio(self._name, self._packed.size, self._size)
        return data
