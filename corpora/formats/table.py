"""A CSV or TSV file in which one column holds texts, such as posts or articles."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

from corpora.formats import frequencies, sentences, vertical
from corpora.formats.records import choose_fields, paragraphs, text_fields
from corpora.streams import BLOCK_BYTES, Stream
from corpora.tables import (
    DELIMITERS,
    MAX_TITLE_ROWS,
    Sample,
    column_name,
    header_row,
    samples,
    split,
)

_SAMPLED_LINES, _GLANCED_LINES = 200, 50
_TITLE_ROWS = 5
_KEYS_BY_CHANCE = 10  # so many single words do not stand beside commas in prose
_UNEVEN = "rows with more or fewer cells than the header"


class _Table(NamedTuple):
    delimiter: str
    header: Sequence[str]  # empty if there is none
    first_row: int  # among those that are not empty
    rows: list[list[str]]  # the first few that have the usual width
    names_its_text: bool = False


def recognises(stream: Stream) -> bool:
    if _is_plainly_none(stream) or (table := _find_table(stream)) is None:
        return False
    if table.names_its_text:
        return True
    others = (sentences,) if _prose_columns(table) else (sentences, frequencies, vertical)
    is_list = header_row([table.header], ["form", "frequency"]) is not None
    return not (is_list or any(other.recognises(stream) for other in others))


def names_its_text(stream: Stream) -> bool:
    table = _find_table(stream)
    return bool(table and table.names_its_text)


def read(stream: Stream) -> Iterator[pl.DataFrame]:
    if (table := _find_table(stream)) is None:
        raise stream.error("found no header with a column of texts. Name it with --field.")
    header, width = table.header, len(table.rows[0])
    if table.names_its_text and not stream.options.column:
        fields = choose_fields(stream, header)._asdict().items()
        columns = {key: header.index(name) for key, name in fields if name}
    else:
        columns = {"text": _text_column(stream, table)}
    stream.remarks.append(f"text from {column_name(columns['text'], header)}")
    lines = (line for block in stream.blocks() for line in _lines(block.decode()))
    filled = (row for row in split(lines, table.delimiter, stream.name) if "".join(row).strip())
    rows = islice(filled, table.first_row, None)
    while batch := _batch(rows):
        even = [row for row in batch if len(row) == width]
        cells = {key: [row[at] for row in even] for key, at in columns.items()}
        yield paragraphs(pl.DataFrame(cells, dict.fromkeys(cells, pl.String)))
        if uneven := len(batch) - len(even):
            yield pl.DataFrame({"text": [""] * uneven, "skipped": _UNEVEN})


def _is_plainly_none(stream: Stream) -> bool:
    """Whether the first lines have no header, and too many uneven rows for the rest to outweigh.

    Every file of running text comes here, and parsing all its head takes longer than counting it.
    """
    lines = stream.head_lines[:_GLANCED_LINES]
    headings = {name.lower() for name in text_fields(stream)}
    most_uneven = 0.1 * len(stream.head_lines) + _TITLE_ROWS + 1
    for delimiter in DELIMITERS.replace(" ", ""):
        if any(delimiter in line for line in lines):
            rows = list(split(lines, delimiter, stream.name, strict=False))
            even = max(Counter(len(row) for row in rows if row[1:]).values(), default=0)
            if len(rows) - even <= most_uneven or any(
                cell.strip().lower() in headings for row in rows for cell in row
            ):
                return False
    return len(lines) == _GLANCED_LINES


def _find_table(stream: Stream) -> _Table | None:
    lines = list(islice(_lines(stream.head_text), _SAMPLED_LINES))
    found = [
        Sample(delimiter, [row for row in rows if any(row)])
        for delimiter, rows in samples(lines, DELIMITERS.replace(" ", ""))
    ]
    headed = (_headed(stream, each) for each in found)
    even = (_even(stream, each) for each in found)
    return next(filter(None, headed), None) or next(filter(None, even), None)


def _headed(stream: Stream, sample: Sample) -> _Table | None:
    """A header that names a text, above rows that are as wide, with more than single words."""
    wanted = text_fields(stream)
    for number, names in enumerate(sample.rows[: MAX_TITLE_ROWS + 1], 1):
        header = [name if name in wanted else name.lower() for name in names]
        # "tekst" may also be a word of a frequency list, or a token beside its lemma.
        text = next((name for name in wanted if name in header), None)
        if not text or header.count(text) > 1 or any(map(str.isdigit, header)):
            continue
        even = [row for row in sample.rows[number:] if len(row) == len(header)]
        is_table = len(header) > 1 and 2 * len(even) >= len(sample.rows[number:])
        if is_table and any(" " in row[header.index(text)] for row in even):
            return _Table(sample.delimiter, header, number, even, True)
    return None


def _even(stream: Stream, sample: Sample) -> _Table | None:
    """Rows of one width, which running text does not have, and perhaps a header in any words."""
    delimiter, rows = sample
    width = Counter(len(row) for row in rows if row[1:]).most_common(1)[0][0]
    even = [row for row in rows if len(row) == width]
    body = len(rows) - min(rows.index(even[0]), _TITLE_ROWS) - 1  # one row may be a footer
    filled = [column for column in zip(*even, strict=True) if any(column)]
    # Two lines of prose may well have one comma each.
    is_even = len(even) >= max(2, 0.9 * body) and len(even) * (len(filled) - 1) > 2
    if not is_even or vertical.has_sentences(stream) or _is_prose(stream, delimiter, filled):
        return None
    first, *rest = even
    is_header = any(
        not heading.isdigit() and all(row[n].isdigit() for row in rest)
        for n, heading in enumerate(first)
    )
    if is_header and not any(map(frequencies.PROSE.search, first)):
        return _Table(delimiter, first, rows.index(first) + 1, rest)
    return _Table(delimiter, [], 0, even)


def _is_prose(stream: Stream, delimiter: str, columns: Sequence[Sequence[str]]) -> bool:
    """Prose has spaces beside its commas, and long stretches on both sides of those in "0,7 m".

    A table may have such spaces too. Then its ids, dates or names give it away, or the capitals
    with which its texts begin.
    """
    head = "\n".join(stream.head_lines[:_SAMPLED_LINES])
    if delimiter == "\t" or f'"{delimiter}"' in head:
        return False
    bare = re.sub(r'"[^"]*"', "", head)
    spaced = bare.count(f"{delimiter} ") + bare.count(f" {delimiter}")
    has_short = any(all(cell.count(" ") < 3 for cell in column) for column in columns)
    if 10 * spaced <= bare.count(delimiter):
        return not has_short
    keys = [column for column in columns if not any(" " in cell for cell in column)]
    has_keys = sum(map(len, keys)) >= _KEYS_BY_CHANCE
    if not any(map(_holds_prose, columns)):
        return not (has_keys and len(keys) == len(columns))
    has_sentences = has_short and any(map(_holds_sentences, columns[1:]))
    return not (has_keys or has_sentences or any(map(_holds_numbers, columns)))


def _holds_prose(column: Sequence[str]) -> bool:
    # "Case=Acc Gender=Fem" is no prose, and nor is "Noun common feminine" in every row.
    texts = {cell for cell in column if frequencies.PROSE.search(cell) and "=" not in cell}
    return 2 * len(texts) >= len(column)


def _holds_sentences(column: Sequence[str]) -> bool:
    return len(column) > 2 and _holds_prose(column) and all(x[:1].isupper() for x in column)


def _holds_numbers(column: Sequence[str]) -> bool:
    """Below a heading, perhaps. One number is no sign: prose has "41, 42 and 49"."""
    body = column[1:] if len(column) > 2 else column
    return all(re.fullmatch(r"\d[\d:./T -]*", cell) for cell in body)


def _prose_columns(table: _Table) -> list[int]:
    """Those in which most cells have several words, the longest first."""
    columns = enumerate(zip(*table.rows, strict=True))
    lengths = {n: sum(map(len, column)) for n, column in columns if _holds_prose(column)}
    longest = max(lengths.values(), default=0)
    return [n for n in sorted(lengths, key=lambda n: -lengths[n]) if 2 * lengths[n] > longest]


def _text_column(stream: Stream, table: _Table) -> int:
    width, chosen = len(table.rows[0]), stream.options.column
    if chosen and chosen > width:
        raise stream.error(f"there is no column {chosen}, only {width}. Choose with --column.")
    columns = [chosen - 1] if chosen else _prose_columns(table)
    if len(columns) != 1:
        raise stream.error(
            f"it is unclear which of the table's {width} columns holds the text. Choose one with "
            "--column, or count all with --format text."
        )
    return columns[0]


def _lines(text: str) -> Iterator[str]:
    return (line.removesuffix("\n") for line in io.StringIO(text, newline=None))


def _batch(rows: Iterator[list[str]]) -> list[list[str]]:
    batch, size = [], 0
    while size < BLOCK_BYTES and (row := next(rows, None)):
        batch.append(row)
        size += sum(map(len, row)) + 50 * len(row)  # an empty string takes memory too
    return batch
