"""The one reader of tables: TSV, CSV and columns parted by spaces, as people save them.

`samples` finds the delimiter, `header_row` and `role_of` read the header, and `split` cuts the
rows. A workbook's sheets come here as TSV: see `workbooks`.
"""

import csv
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from corpora.errors import CorpusError

DELIMITERS = "\t;,| "
MAX_TITLE_ROWS = 30
MAX_CELL_LENGTH = 1 << 24
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_TSV_CELL = re.compile(rf'((?!"\t){_QUOTED.pattern}|[^\t]*)\t')
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"\t\n]|"")++\Z')
_CLOSING_CELL = re.compile(r'(?:[^"\t]|"")++"(?:\t|$)')


class Sample(NamedTuple):
    """The first rows of a table, with trimmed cells, if this is its delimiter."""

    delimiter: str
    rows: list[list[str]]


def samples(lines: Sequence[str], delimiters: str = DELIMITERS) -> list[Sample]:
    """These lines under each delimiter that cuts most of them, the evenest rows first."""
    evenness, found = {}, []
    for delimiter in delimiters:
        # Every small file of a corpus comes here, and most are running text.
        if not any(delimiter in line for line in lines):
            continue
        rows: list[list[str]] = []
        with suppress(CorpusError):  # the lines may end inside a cell; a real fault is met again
            for row in split(lines, delimiter, "", strict=False):
                rows.append([cell.strip() for cell in row])
        widths = Counter(len(row) for row in rows if any(row))
        filled = widths.total()
        del widths[1]
        is_most = 2 * widths.total() >= filled
        # Hardly anyone types tabs into cells, whereas tags hold semicolons and forms hold spaces.
        if widths and is_most and delimiter == "\t":
            return [Sample(delimiter, rows)]
        if widths and (is_most or filled < 10):
            evenness[delimiter] = max(widths.values())
            found.append(Sample(delimiter, rows))
    return sorted(found, key=lambda each: (each.delimiter == " ", -evenness[each.delimiter]))


def split(
    lines: Iterable[str], delimiter: str, name: str, *, strict: bool = True
) -> Iterator[list[str]]:
    """The cells of each row. An empty line has one empty cell, or none."""
    if delimiter == " ":
        return map(str.split, lines)
    if delimiter == "\t":
        return _split_tsv(lines)
    return _split_csv(lines, delimiter, name, strict)


def tsv_line(cells: Iterable[str]) -> str:
    """A row that `split` and any CSV reader give back. The cells hold no tab or line end."""
    return "\t".join(
        '"{}"'.format(cell.replace('"', '""')) if cell.startswith('"') else cell for cell in cells
    )


def role_of(heading: str) -> str:
    """What a column with this heading holds, as headings.toml names it; "" if that is unknown."""
    return _roles().get(folded(heading), "")


def header_row(rows: Sequence[Sequence[str]], roles: Collection[str]) -> int | None:
    """The index of the first row, below any titles, that has a heading for each of the roles."""
    top = enumerate(rows[: MAX_TITLE_ROWS + 1])
    return next((n for n, row in top if set(roles) <= set(map(role_of, row))), None)


def headings_of(role: str) -> list[str]:
    return [heading for heading, its in _roles().items() if its == role]


def column_name(index: int, header: Sequence[str]) -> str:
    """For a report: "column 2 (word)"."""
    heading = "".join(header[index : index + 1])
    return f"column {index + 1} ({heading})" if heading else f"column {index + 1}"


def folded(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold())))


def kinship(first: Sequence[str], second: Sequence[str]) -> float:
    """The share of rows in which two columns hold forms of one word."""
    step = len(first) // 300 + 1
    pairs = [pair for pair in zip(first[::step], second[::step], strict=False) if all(pair)]
    return sum(related(*pair) for pair in pairs) / max(len(pairs), 1)


def related(first: str, second: str, letters: int = 2) -> bool:
    """Whether one may be a form of the other: psa and pes, najlepši and lep."""
    if first == second:
        return True
    first, second = sorted((folded(first), folded(second)), key=len)
    if letters == 2 and first[:1] == second[:1] != "" and len(first) < 5:
        return True
    return bool(first) and (second.startswith(first[:letters]) or first[:3] in second)


@cache
def _roles() -> dict[str, str]:
    headings = tomllib.loads(Path(__file__).with_name("headings.toml").read_text("utf-8"))
    return {name: role for role, names in headings.items() for name in names.split()}


def _split_tsv(lines: Iterable[str]) -> Iterator[list[str]]:
    """Quotes count only around a whole cell: hrLex has a row for ", and SAMPA starts with one."""
    joined = ""  # a row so far, if one of its cells has a line break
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


def _split_csv(
    lines: Iterable[str], delimiter: str, name: str, strict: bool
) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_CELL_LENGTH)
    rows = csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
    )
    start = 1
    try:
        for row in rows:
            yield row
            start = rows.line_num + 1
    except csv.Error as error:
        raise CorpusError(
            f"{name}:{start}: a quoted cell is not closed as CSV requires ({error}). "
            "Correct the quotes, or save the table with tabs."
        ) from None
