"""Cutting the lines of a TSV or CSV file into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from lexforge.errors import LexforgeError

DELIMITERS = "\t;,| "
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_TSV_CELL = re.compile(rf'((?!"\t){_QUOTED.pattern}|[^\t]*)\t')
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"\t\n]|"")++\Z')
_CLOSING_CELL = re.compile(r'(?:[^"\t]|"")++"(?:\t|$)')


def likely_delimiters(lines: Sequence[str]) -> list[str]:
    """The delimiters that cut most lines, those that give the evenest rows first."""
    evenness = {}
    for delimiter in DELIMITERS:
        rows = csv.reader(lines, delimiter=delimiter)
        try:
            widths = Counter(map(len, split(lines, delimiter, "") if delimiter in "\t " else rows))
        except csv.Error:
            continue
        del widths[0], widths[1]
        if widths.total() * 2 >= len(lines) or (widths and len(lines) < 10):
            evenness[delimiter] = max(widths.values())
    # Nobody types a tab into a cell, whereas tags hold semicolons and forms hold spaces.
    if "\t" in evenness:
        return ["\t"]
    return sorted(evenness, key=lambda each: (each == " ", -evenness[each]))


def split(lines: Iterable[str], delimiter: str, name: str) -> Iterator[list[str]]:
    """The cells of each line. An empty line has one empty cell, or none."""
    if delimiter == " ":
        return map(str.split, lines)
    if delimiter == "\t":
        return _split_tsv(lines)
    return _split_csv(lines, delimiter, name)


def _split_tsv(lines: Iterable[str]) -> Iterator[list[str]]:
    """Quotes count only around a whole cell: hrLex has a row for ", and SAMPA starts with one."""
    joined = ""
    for line, following in pairwise(chain(lines, [""])):
        if not joined and '"' not in line:
            yield line.split("\t")
        elif _OPEN_CELL.search(joined or line) and _CLOSING_CELL.match(following):
            joined = f"{joined or line}\n{following}"
        else:
            yield _unquoted(joined or line)
            joined = ""


def _unquoted(line: str) -> list[str]:
    cells = _TSV_CELL.findall(line + "\t")
    if not any(len(cell) > 2 and _QUOTED.fullmatch(cell) for cell in cells):
        return cells
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def _split_csv(lines: Iterable[str], delimiter: str, name: str) -> Iterator[list[str]]:
    rows = csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for row in rows:
            yield row
            start = rows.line_num + 1
    except csv.Error as error:
        raise LexforgeError(
            f"{name}:{start}: a quoted cell is not closed as CSV requires ({error}). "
            "Correct the quotes, or save the table with tabs."
        ) from None
