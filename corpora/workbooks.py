"""Workbooks (.xlsx, .ods, .xls), whose sheets are handed on as TSV."""

import re
import zipfile
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from corpora.errors import CorpusError
from corpora.tables import tsv_line
from corpora.unpacking import check_ratio, check_text

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_WORKBOOK_BYTES = 1 << 27
_BREAKS = re.compile(r"[\r\n]+")
_BREAK_IN_A_CELL = "\N{LINE SEPARATOR}"  # it ends no row, and still parts "ruci" from "ruki"


class Sheet(NamedTuple):
    name: str  # for messages: "words.xlsx[Nouns]", or the file's name if it has one sheet
    lines: list[str]


def may_be_workbook(head: bytes) -> bool:
    return head.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(read: Callable[[int], bytes], name: str) -> list[Sheet]:
    """The visible sheets that hold anything. Other archives and documents are refused."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = read(MAX_WORKBOOK_BYTES + 1)
    if len(content) > MAX_WORKBOOK_BYTES:
        check_text(name, content, "utf-8")
    try:
        if content.startswith(_ZIP):
            members = zipfile.ZipFile(BytesIO(content)).infolist()
            check_ratio(name, len(content), sum(each.file_size for each in members))
        workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError):
        check_text(name, content, "utf-8")
        raise
    try:
        sheets = {
            each.name: _lines(workbook, each.name)
            for each in workbook.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise CorpusError(
            f"Cannot read {name} ({error}). Clear any cells far from the table, or save it as CSV."
        ) from None
    filled = {title: lines for title, lines in sheets.items() if any(map(str.strip, lines))}
    if not filled:
        raise CorpusError(f"{name} has no sheet with anything in it.")
    several = len(filled) > 1
    return [Sheet(f"{name}[{title}]" if several else name, each) for title, each in filled.items()]


def _lines(workbook: "CalamineWorkbook", title: str) -> list[str]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # in .ods
        sheet, merged = workbook.get_sheet_by_name(title, load_merged_cells=False), []
    rows = sheet.to_python(skip_empty_area=False)
    # A lemma that is merged down beside its forms belongs to each of those rows.
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return [tsv_line(map(_text, row)) for row in rows]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _BREAKS.sub(_BREAK_IN_A_CELL, str(value).replace("\t", " "))
