"""Writing tables that a spreadsheet or a CSV reader opens with each text still a text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from corpora.tables import tsv_line
from lexforge.errors import LexforgeError
from lexforge.files.writing import replacing

if TYPE_CHECKING:
    import polars as pl

SUFFIXES = (".xlsx", ".csv", ".tsv")
# Corpus text must not move the cursor or break a row.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")
# A spreadsheet would run "=SUM(1)", and turn "-ica" into #NAME?. A sign or a number is harmless.
_FORMULA = re.compile(r"\s*(?![-+][\d.]+$)[-=+@].")
_MAY_NEED_A_GUARD = r'^[\s"=+@-]|\p{Cc}'

Rows = Iterable[Sequence[Any]]


class Column(NamedTuple):
    """How a column of a workbook looks."""

    width: int = 16
    choices: Sequence[str] = ()  # offered in a list; such a column is tinted, to be filled in
    tip: str = ""  # shown beside a cell that is selected


def printable(text: str) -> str:
    """The text without control characters."""
    return text.translate(_CONTROLS)


def cell_text(value: Any) -> str:
    """A value on one line."""
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    if isinstance(value, float):
        value = round(value, 4)
    return "" if value is None else printable(str(value))


def unguarded(cell: str) -> str:
    """A cell of our CSV or TSV as it was, without the apostrophe that kept it from running."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def tsv_lines(rows: Rows) -> Iterable[str]:
    return (tsv_line(map(_guarded, row)) + "\n" for row in rows)


def tsv_bytes(table: "pl.DataFrame") -> bytes:
    """`tsv_lines` for millions of rows of text. Only cells that may need a guard are given one."""
    guarded = []
    for column in table:
        distinct = column.unique()
        odd = distinct.filter(distinct.str.contains(_MAY_NEED_A_GUARD)).to_list()
        cells = {text: tsv_line([_guarded(text)]) for text in odd}
        guarded.append(column.replace(cells) if cells else column)
    content = io.BytesIO()
    table.with_columns(guarded).write_csv(
        content, separator="\t", include_header=False, quote_style="never"
    )
    return content.getvalue()


def csv_bytes(rows: Rows) -> bytes:
    """With a BOM, by which Excel knows UTF-8, and all quoted, for those who split at semicolons."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def xlsx_bytes(header: Sequence[str], rows: Rows, looks: Mapping[str, Column]) -> bytes:
    """One sheet, whose header and first column stay in view."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(content, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, header, workbook.add_format({"bold": True, "bottom": 1}))
        last = 0
        for last, row in enumerate(rows, 1):
            for n, value in enumerate(row):
                if type(value) in (int, float):
                    sheet.write_number(last, n, value)
                elif isinstance(value, str) and value:  # it keeps its line breaks
                    sheet.write_string(last, n, "\n".join(map(printable, value.split("\n"))))
                elif value:
                    sheet.write_string(last, n, cell_text(value))
        for n, name in enumerate(header):
            width, choices, tip = looks.get(name, Column())
            style: dict[str, Any] = {"text_wrap": True, "valign": "top"}
            if choices:
                style |= {"bg_color": "#FFF6D5", "border": 4, "num_format": "@"}
                offer = {"validate": "list", "source": list(choices), "show_error": False}
                sheet.data_validation(1, n, max(last, 1), n, offer | {"input_message": tip})
            sheet.set_column(n, n, width, workbook.add_format(style))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, last, len(header) - 1)
    return content.getvalue()


def write_table(
    path: Path, header: Sequence[str], rows: Rows, looks: Mapping[str, Column] | None = None
) -> None:
    """Write the kind of file that the name says."""
    match path.suffix.lower():
        case ".xlsx":
            content = xlsx_bytes(header, rows, looks or {})
        case ".csv":
            content = csv_bytes([header, *rows])
        case ".tsv":
            content = "".join(tsv_lines([header, *rows])).encode()
        case _:
            raise LexforgeError(f"Cannot write {path}: its name must end in {', '.join(SUFFIXES)}.")
    with replacing(path) as file:
        file.write(content)


def _guarded(value: Any) -> str:
    text = cell_text(value)
    return f"'{text}" if _FORMULA.match(text) and type(value) not in (int, float) else text
