"""What all commands share: the store, words from standard input, and listings."""

import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

import lexforge
from lexforge.errors import LexforgeError
from lexforge.files.sheets import cell_text, tsv_lines


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    JSONL = "jsonl"


Listing = Iterable[Mapping[str, Any]]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the listing.")]
EncodingOption = Annotated[str, typer.Option(help="The text encoding of the input, e.g. cp1250.")]
ScriptOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Write words in the language's other script: cyrillic."),
]
ParadigmOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A paradigm. With --like, it picks among homonyms."),
]
WordsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="WORD", help="Left out: one word per line on standard input."),
]

_WORD_COLUMNS = ("form", "lemma", "suggestion")
# As a file's name, a URL has one slash; in a message, it may be cut short.
_PASSWORD = re.compile(
    r"(postgres[\w+]*:/+(?!USER:PASSWORD@)[^:/@\s]*:(?!\d+/(?!.*@))|password=)(?:.+(?=@)|\S+)"
)
# A spreadsheet saves a column of words so: "romobil" or romobil;
_AS_A_CELL = re.compile(r'"([^"]*\w[^"]*)"[;,]*|(.*\w)[;,]+')


def open_project(context: typer.Context) -> "lexforge.Project":
    """The project that `--store` names."""
    return context.with_resource(lexforge.Project(context.obj))


def optional_project(context: typer.Context) -> "lexforge.Project | None":
    """The project that `--store` names, else the default one if it exists."""
    from lexforge.project import DEFAULT_STORE

    return open_project(context) if context.obj or DEFAULT_STORE.exists() else None


def given_words(words: list[str] | None, encoding: str = "utf-8") -> list[str]:
    return list(streamed_words(words, encoding))


def streamed_words(words: list[str] | None, encoding: str = "utf-8") -> Iterator[str]:
    """The words on the command line, or else those on standard input, as they come."""
    from lexforge.files.opening import STANDARD_STREAM, read_lines

    for word in words or ():
        if Path(word).suffix and os.path.isfile(word):  # noqa: PTH113, it may be too long a name
            raise LexforgeError(f"{word} is a file. To give the words in it, write: < {word}")
    typed = [unicodedata.normalize("NFC", word) for word in words or ()]
    for word in map(str.strip, typed or read_lines(STANDARD_STREAM, encoding)):
        if not word.isalpha() and (cell := _AS_A_CELL.fullmatch(word)):
            yield cell[1] or cell[2]
        elif word:
            yield word


def writer_of(project: "lexforge.Project", script: str | None) -> Callable[[str], str]:
    """A function that writes a word in `script`, if one was asked for."""
    if not script:
        return str
    from lexforge.counting.scripts import in_script

    return in_script(project, script)


def scripted(project: "lexforge.Project", script: str | None) -> Callable[[Listing], Listing]:
    """A function that writes the words of a listing in `script`, and leaves the rest as it is."""
    written = writer_of(project, script)

    def converted(row: Mapping[str, Any]) -> Mapping[str, Any]:
        words = {name: written(row[name]) for name in _WORD_COLUMNS if row.get(name)}
        inner = {"analyses": list(map(converted, row["analyses"]))} if "analyses" in row else {}
        return {**row, **words, **inner}

    return partial(map, converted) if script else iter


def print_rows(rows: Listing, format_: Format, columns: Sequence[str] | None = None) -> None:
    """Print a listing. JSON Lines has every key; a table or TSV has `columns`, if given."""
    if format_ is Format.JSONL:
        sys.stdout.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return
    remaining = iter(rows)
    first = next(remaining, None)
    header = list(columns or first or ())
    rows = remaining if first is None else chain([first], remaining)
    if format_ is Format.TSV:
        values = ([row.get(name) for name in header] for row in rows)
        sys.stdout.writelines(tsv_lines(filter(None, chain([header], values))))
    elif records := list(rows):
        from rich.cells import cell_len  # A stress mark takes no room, and a Chinese sign two.

        lines = [header, *([cell_text(row.get(name)) for name in header] for row in records)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        is_number = [type(records[0].get(name)) in (int, float) for name in header]
        for line in lines:
            gaps = (
                " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)
            )
            cells = zip(line, gaps, is_number, strict=True)
            padded = (gap + text if right else text + gap for text, gap, right in cells)
            print("  ".join(padded).rstrip())


def hide_passwords() -> None:
    """Keep a store's password out of messages, wherever on the command line its URL was put."""

    class Masked(io.TextIOWrapper):
        def write(self, text: str) -> int:
            return super().write(_PASSWORD.sub(r"\1***", text))

    if any(map(_PASSWORD.search, sys.argv)) and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr = Masked(sys.stderr.buffer, "utf-8", "backslashreplace", line_buffering=True)


def say(message: str) -> None:
    """Print a remark for the user, apart from the results."""
    print(message, file=sys.stderr)
