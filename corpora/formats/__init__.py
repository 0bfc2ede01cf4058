"""One small reader for each format. To add one, write a module and name it in FORMATS.

A reader yields blocks of plain UTF-8, or frames of passages. Only `text` is required.

    text      the passage, as it was written
    domain    the web site that it is from
    document  failing that, a number that it shares with the rest of its document in this frame
    language  the corpus's own label for it
    weight    how many times it counts, in a frequency list
    skipped   why it is left out, if it is
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Protocol

import polars as pl

from corpora.errors import CorpusError
from corpora.folders import archive_members
from corpora.formats import (
    conllu,
    frequencies,
    html,
    jsonl,
    parquet,
    prevertical,
    sentences,
    table,
    tei,
    text,
    vertical,
    wet,
    wikipedia,
)
from corpora.options import Options
from corpora.streams import Stream, open_stream
from corpora.tables import MAX_TITLE_ROWS
from corpora.unpacking import check_text
from corpora.workbooks import may_be_workbook, read_sheets

_NO_TEXT = ("--- ", "diff ", "{", "[", '"form",', "form\t")  # a diff, JSON, a sheet of cards
_CONTAINERS = ("tar", "workbook")
_LEXICON = re.compile(r"\s*(?:<[?!].*)?<(?:dictionary|[Ll]exicon|LexicalResource)[\s>]", re.DOTALL)


class Reader(Protocol):
    def recognises(self, stream: Stream) -> bool: ...

    def read(self, stream: Stream) -> Iterator[pl.DataFrame | bytes]: ...


class _Tar:
    """An archive, such as a Leipzig download, whose members are of any of the other formats."""

    def recognises(self, stream: Stream) -> bool:
        return stream.head[257:262] == b"ustar" and b"\0" in stream.head[:257]

    def read(self, stream: Stream) -> Iterator[pl.DataFrame | bytes]:
        for member in archive_members(stream):
            if self.recognises(member):
                raise CorpusError(f"{member.name} is an archive in an archive. Unpack the outer.")
            yield from FORMATS[format_of(member)].read(member)
            stream.remarks += member.remarks


class _Workbook:
    """Sheets that hold frequency lists or texts."""

    def recognises(self, stream: Stream) -> bool:
        return may_be_workbook(stream.head)

    def read(self, stream: Stream) -> Iterator[pl.DataFrame | bytes]:
        options = replace(stream.options, encoding="utf-8")
        sheets = [
            Stream(name, BytesIO("\n".join(lines).encode()), options)
            for name, lines in read_sheets(stream.read, stream.name)
        ]
        formats = list(map(format_of, sheets))
        for sheet, name in zip(sheets, formats, strict=True):
            is_short = len(sheet.head_lines) <= MAX_TITLE_ROWS
            if name == "text" and is_short and {*formats} != {"text"}:
                stream.remarks.append(f"{sheet.name} was passed over as notes")
                continue
            yield from FORMATS[name].read(sheet)
            stream.remarks += sheet.remarks


# In the order in which they are tried.
FORMATS: dict[str, Reader] = {
    "tar": _Tar(),
    "workbook": _Workbook(),
    "parquet": parquet,
    "wet": wet,
    "wikipedia": wikipedia,
    "tei": tei,
    "html": html,
    "jsonl": jsonl,
    "conllu": conllu,
    "table": table,
    "frequencies": frequencies,
    "sentences": sentences,
    "vertical": vertical,
    "prevertical": prevertical,
    "text": text,
}


def check_format(name: str | None) -> None:
    if name is not None and name not in FORMATS:
        raise CorpusError(f"Unknown corpus format {name!r}. Choose from: {', '.join(FORMATS)}.")


def format_of(stream: Stream) -> str:
    """The format that the options name, or else the one that the content shows."""
    check_format(stream.options.format)
    for container in _CONTAINERS:
        if FORMATS[container].recognises(stream):
            return container
    name = stream.options.format or _recognised(stream)
    if name != "parquet":
        check_text(stream.name, stream.head, stream.options.encoding)
    if name == "text" and not stream.options.format and _LEXICON.match(stream.head_text):
        raise CorpusError(f"{stream.name} is a lexicon, not a corpus. Use: lexforge import")
    return name


def running_text_format(opening: str) -> str | None:
    """The format of a file that opens so, if its markup shows a corpus and no table of words."""
    stream = Stream("", BytesIO(opening.encode()), Options())
    name = _recognised(stream)
    if vertical.has_sentences(stream):
        return "vertical"
    return name if name in ("wet", "jsonl", "conllu", "prevertical") else None


def is_running_text(path: Path, options: Options) -> bool:
    """Whether a file begins as a corpus does, and not as a list, a lexicon or a diff."""
    try:
        with open_stream(path, options) as stream:
            match format_of(stream):
                case "text":
                    lines = stream.head_lines
                    phrases = sum(bool(re.search(r"\w[,.]? \w|\w{30}", each)) for each in lines)
                    is_list = len(lines) > 4 and 5 * phrases < len(lines)
                    return not (is_list or stream.head_text.startswith(_NO_TEXT))
                case "table":
                    return table.names_its_text(stream)
                case "jsonl":
                    return next(jsonl.read(stream)).height > 0
                case "vertical":
                    return vertical.has_sentences(stream)
                case name:
                    return name not in ("frequencies", "workbook")
    except CorpusError:
        return False


def _recognised(stream: Stream) -> str:
    return next(name for name, reader in FORMATS.items() if reader.recognises(stream))
