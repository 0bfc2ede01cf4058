"""What all commands share: the store, words from standard input, and listings."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from lexforge.project import Project


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    JSONL = "jsonl"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the listing.")]
EncodingOption = Annotated[str, typer.Option(help="The text encoding of the input, e.g. cp1250.")]
WordsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="WORD", help="Left out: one word per line on standard input."),
]

# Corpus text must not move the cursor or break a row.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def open_project(context: typer.Context) -> "Project":
    """The project that `--store` names."""
    from lexforge.project import Project

    return context.with_resource(Project(context.obj))


def optional_project(context: typer.Context) -> "Project | None":
    """The project that `--store` names, else the default one if it exists."""
    from lexforge.project import DEFAULT_STORE

    return open_project(context) if context.obj or DEFAULT_STORE.exists() else None


def given_words(words: list[str] | None, encoding: str = "utf-8") -> list[str]:
    """The words on the command line, or else those on standard input."""
    from lexforge.files.opening import STANDARD_STREAM, read_lines

    stripped = (word.strip() for word in words or read_lines(STANDARD_STREAM, encoding))
    return [unicodedata.normalize("NFC", word) for word in stripped if word]


def print_rows(
    rows: Iterable[Mapping[str, Any]], format_: Format, columns: Sequence[str] | None = None
) -> None:
    """Print a listing. JSON Lines has every key; a table or TSV has `columns`, if given."""
    if format_ is Format.JSONL:
        sys.stdout.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return
    records = list(rows)
    header = list(columns or (records[0] if records else ()))
    lines = [header, *([_cell(row.get(name)) for name in header] for row in records)]
    if format_ is Format.TSV:
        sys.stdout.writelines("\t".join(line) + "\n" for line in lines if line)
    elif records:
        from rich.cells import cell_len  # A stress mark takes no room, and a Chinese sign two.

        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        is_number = [type(records[0].get(name)) in (int, float) for name in header]
        for line in lines:
            gaps = (
                " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)
            )
            cells = zip(line, gaps, is_number, strict=True)
            padded = (gap + text if right else text + gap for text, gap, right in cells)
            print("  ".join(padded).rstrip())


def say(message: str) -> None:
    """Print a remark for the user, apart from the results."""
    print(message, file=sys.stderr)


def printable(text: str) -> str:
    """The text without control characters."""
    return text.translate(_CONTROLS)


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if isinstance(value, float):
        value = round(value, 4)
    return "" if value is None else printable(str(value))
