"""The files behind a path, which may be a folder or a zip archive, and the format of each."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from enum import StrEnum
from functools import partial
from io import BytesIO
from pathlib import Path, PurePath
from typing import BinaryIO, NamedTuple

from corpora.unpacking import check_ratio, unpacked
from corpora.workbooks import may_be_workbook, read_sheets
from lexforge.errors import LexforgeError
from lexforge.files.opening import as_our_errors, open_bytes

_HEAD_BYTES = 65_536
_PROLOG = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?]\s*)?>)*+", re.DOTALL)
_LEXC = re.compile(
    r"\A(?:\s*[!#].*)*+\s*(?:Multichar_Symbols\b|LEXICON +\S+ *[!#\r\n]|PATTERNS *[#\r\n])"
)
_PATTERN_LINE = re.compile(r"[A-Z][a-z-]*: ~\S*, [A-Z][a-z-]*: ~")  # Ggdm: ~t, Ggdn: ~ti
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_NO_DATA = re.compile(r"(?i)^\W|^__MACOSX|readme|licen[cs]e|copying|changelog|\.(xsd|dtd|md)$")
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    NotImplementedError,
    UnicodeDecodeError,
)
_DATA_SUFFIXES = ("", ".xml", ".dix", ".metadix", ".tsv", ".csv", ".tbl", ".tab", ".txt")
_WORKBOOK_SUFFIXES = (".xlsx", ".ods", ".xls")


class LexiconFormat(StrEnum):
    DIX = "dix"
    SLOLEKS = "Sloleks XML"
    LMF = "LMF"
    TABLE = "table"
    PATTERNS = "Sloleks patterns"


_FORMAT_OF_ROOT = {
    "dictionary": LexiconFormat.DIX,
    "lexicon": LexiconFormat.SLOLEKS,
    "entry": LexiconFormat.SLOLEKS,
    "LexicalResource": LexiconFormat.LMF,
    "Lexicon": LexiconFormat.LMF,
    "LexicalEntry": LexiconFormat.LMF,
}


class Member(NamedTuple):
    """A file that can be read more than once."""

    name: str
    open: Callable[[], AbstractContextManager[BinaryIO]]
    is_sheet: bool = False  # of a workbook: it is UTF-8, and may hold notes and no lexicon


class Found(NamedTuple):
    format: LexiconFormat
    members: list[Member]
    passed_over: Sequence[str] = ()  # the other files of a folder or an archive


def find_members(path: Path, name: str) -> Found:
    """The lexicon files at this path, which messages call `name`, and their common format."""
    whole = Member(name, partial(open_bytes, path))
    if path.is_dir():
        inside = {
            PurePath(each.relative_to(path)): Member(str(each), partial(open_bytes, each))
            for each in sorted(path.rglob("*"))
            if each.is_file()
        }
    elif _is_office_document(path, _head(whole)):
        return Found(LexiconFormat.TABLE, _sheets(whole))
    elif _head(whole).startswith(b"PK\x03\x04"):
        inside = _zip_members(path, name)
    else:
        return Found(_format_of(whole, strict=True) or LexiconFormat.TABLE, [whole])

    inside = {at: each for at, each in inside.items() if not any(map(_NO_DATA.search, at.parts))}
    members = [each for at, each in inside.items() if _has_data_suffix(at)]
    formats = [_format_of(member, strict=False) for member in members]
    # A release holds its schema and its notes too, and tables that say less than the XML.
    for format_ in LexiconFormat:
        chosen = [each for each, its in zip(members, formats, strict=True) if its is format_]
        if chosen and format_ is LexiconFormat.DIX:
            raise LexforgeError(
                f"{chosen[0].name} is an Apertium dictionary. Import it as a file of its own."
            )
        if chosen:
            used = set(chosen)
            others = [str(at) for at in inside if inside[at] not in used]
            return Found(format_, [each for whole in chosen for each in _sheets(whole)], others)
    raise LexforgeError(f"{name} holds no lexicon: no Sloleks XML, and no table or workbook.")


def is_dix(path: Path) -> bool:
    """Never for a pipe, which can be read only once."""
    member = Member(str(path), partial(open_bytes, path))
    return path.is_file() and _format_of(member, strict=False) is LexiconFormat.DIX


def _has_data_suffix(path: PurePath) -> bool:
    suffix = PurePath(_COMPRESSED.sub("", path.name.lower())).suffix
    is_version = suffix[1:].isdigit()  # hrLex_v1.3.gz
    return suffix in (*_DATA_SUFFIXES, *_WORKBOOK_SUFFIXES) or is_version


def _is_office_document(path: Path, head: bytes) -> bool:
    """Most are zip archives, with a list of their parts."""
    if not (may_be_workbook(head) and head.startswith(b"PK")):
        return may_be_workbook(head)
    with _zip_faults(str(path)), zipfile.ZipFile(path) as archive:
        return bool({"[Content_Types].xml", "META-INF/manifest.xml"} & {*archive.namelist()})


def _sheets(member: Member) -> list[Member]:
    """A workbook's sheets, or any other file as it is."""
    if not may_be_workbook(_head(member)):
        return [member]
    with member.open() as stream, as_our_errors():
        sheets = read_sheets(stream.read, member.name)
    return [
        Member(name, partial(BytesIO, "\n".join(lines).encode()), True) for name, lines in sheets
    ]


def _zip_members(path: Path, name: str) -> dict[PurePath, Member]:
    with _zip_faults(name), zipfile.ZipFile(path) as archive:
        inside = sorted(each.filename for each in archive.infolist() if not each.is_dir())
        check_ratio(name, path.stat().st_size, sum(each.file_size for each in archive.infolist()))
    return {
        PurePath(each): Member(f"{name}/{each}", partial(_open_zipped, path, each))
        for each in inside
    }


@contextmanager
def _open_zipped(path: Path, inside: str) -> Iterator[BinaryIO]:
    with _zip_faults(f"{path}/{inside}"), zipfile.ZipFile(path) as archive:
        if archive.getinfo(inside).flag_bits & 1:
            raise LexforgeError(f"{path} needs a password. Unpack it, and import the folder.")
        with archive.open(inside) as packed, unpacked(packed, f"{path}/{inside}") as stream:
            yield stream


@contextmanager
def _zip_faults(name: str) -> Iterator[None]:
    try:
        with as_our_errors():
            yield
    except _ZIP_FAULTS as error:
        raise LexforgeError(
            f"Cannot unpack {name} ({error}). Fetch it again, or unpack it and import the folder."
        ) from None


def _head(member: Member) -> bytes:
    with member.open() as stream:
        return stream.read(_HEAD_BYTES)


def _format_of(member: Member, *, strict: bool) -> LexiconFormat | None:
    """XML goes by its root element. None, or if `strict` an error, for XML of another kind."""
    # The markup is ASCII in every encoding that XML comes in, with zero bytes between in UTF-16.
    text = _head(member).replace(b"\0", b"").decode("ascii", "ignore")
    if _LEXC.search(text) or _COMPRESSED.sub("", member.name.lower()).endswith((".lexc", ".lexd")):
        if strict:
            raise LexforgeError(
                f"{member.name} is a lexc or lexd file, and those are not supported. Import a dix, "
                "or a table of form, lemma and tag, such as one made from hfst-fst2strings."
            )
        return None
    prolog = _PROLOG.match(text)
    start = prolog.end() if prolog else 0
    root = re.match(r"<([\w:.-]+)[\s>/]", text[start:])
    if root and root[1] in _FORMAT_OF_ROOT:
        return _FORMAT_OF_ROOT[root[1]]
    if text.startswith(("<!--", "<?xml"), start) or (text[:start].strip() and not root):
        return LexiconFormat.DIX  # cut short or behind a long licence; that parser names the line
    if not (root and (text[:start].strip() or f"</{root[1]}>" in text)):
        return LexiconFormat.PATTERNS if _PATTERN_LINE.search(text) else LexiconFormat.TABLE
    if strict:
        raise LexforgeError(
            f"{member.name} is XML with the root <{root[1]}>. A lexicon has <dictionary> "
            "(Apertium), <lexicon> (Sloleks 3) or <LexicalResource> (LMF). "
            "For a corpus, use: lexforge corpus add"
        )
    return None
