"""Frequency lists: `word count`, `uniq -c`, Leipzig's `id word count`, a spreadsheet's CSV."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from corpora.formats.structures import is_tag
from corpora.streams import Stream
from corpora.tables import Sample, column_name, headings_of, kinship, role_of, samples

THOUSANDS = r"^[1-9]\d{0,2}(?:[.,' \xa0\u202f]\d{3})+$"
PROSE = re.compile(r"\w[,.]? \w+[,.]? \w")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"-?\d+(?:[.,' \xa0\u202f]\d+)*(?:[eE][+-]?\d+)?")
_WHOLE = re.compile(rf"\d+(?:[.,]0+)?|[\d.]+[eE]\+?\d+|{THOUSANDS}")
_PADDING = ' "\xa0\t\r,;|'
_MAX_DIGITS = 15
_SERIAL_ROWS = 6  # so many counts do not rise one by one by chance

Rows = Sequence[Sequence[str]]


class _List(NamedTuple):
    """How a list begins."""

    delimiter: str
    header: Sequence[str]  # empty if there is none
    rows: Rows  # those that have a count
    word: int  # the likeliest columns, if the header names no others
    number: int


def recognises(stream: Stream) -> bool:
    # The tokens of CLASSLA-web's vertical files are numbered, and so look counted.
    has_tags = any(map(is_tag, stream.head_lines))
    return not has_tags and _find_list(stream, strict=True) is not None


def read(stream: Stream) -> Iterator[pl.DataFrame]:
    found = _find_list(stream, strict=True) or _find_list(stream, strict=False)
    if found is None:
        raise stream.error("found no lines with a word and a count. Leave out --format.")
    word_column, count_column = _word_column(stream, found), _count_column(stream, found)
    stream.remarks.append(
        f"words from {column_name(word_column, found.header)}, "
        f"counts from {column_name(count_column, found.header)}"
    )
    word, number, weight = pl.col("text"), pl.col("number"), pl.col("weight")
    value = (
        pl.when(number.str.contains(THOUSANDS))
        .then(number.str.replace_all(r"\D", ""))
        .otherwise(number.str.replace(",", ".", literal=True))
        .cast(pl.Float64, strict=False)  # R writes 100000 as 1e+05
    )
    whole_value = pl.when(value % 1 == 0).then(value.cast(pl.Int64, strict=False))
    is_count = weight.is_between(0, 10**_MAX_DIGITS).fill_null(False)
    heading = "".join(found.header[count_column : count_column + 1])
    total = 0
    for lines in stream.lines():
        rows = (
            lines.with_row_index("row")
            .filter(pl.col("line").str.contains(r"[^\s,;|\x22]"))
            .with_columns(cells=_cells(found))
            .with_columns(text=_cell(word_column), number=_cell(count_column))
            .filter(number.ne_missing(heading) if heading else True)
            .with_columns(weight=whole_value)
        )
        wrong = rows.filter(~is_count).filter(number.str.contains(f"^{_NUMBER.pattern}$"))
        if wrong.height:
            raise stream.error(
                f"the count {wrong['number'][0]!r} is not a whole number of up to {_MAX_DIGITS} "
                "digits. Give absolute frequencies.",
                wrong["row"][0],
            )
        is_sum = word.str.contains(rf"(?i)^({'|'.join(headings_of('total'))})\b") & (
            weight == weight.cum_sum() - weight + total
        )
        total += int(rows["weight"].sum())
        yield rows.filter(weight.ne_missing(0)).select(
            word.fill_null(""),
            weight,
            skipped=pl.when(~is_count | word.is_null())
            .then(pl.lit("lines without a word and a count"))
            .when(is_sum)
            .then(pl.lit("rows with the total"))
            # Leipzig lists "gibt es" beside "gibt" and "es".
            .when(word.str.contains(r"\s"))
            .then(pl.lit("entries of several words")),
        )


def _cells(found: _List) -> pl.Expr:
    """Cut in Polars, since a list may have ten million rows. No cell spans lines."""
    line, delimiter = pl.col("line"), found.delimiter
    if delimiter == "\t":
        return line.str.split(delimiter)
    cell = r"\S+" if delimiter == " " else rf'(?:"[^"]*"|[^{delimiter}])*[{delimiter}]'
    cells = (line + delimiter).str.extract_all(cell)
    if delimiter not in " ,":
        return cells
    # A row is too wide if its delimiter also parts thousands: "romobil 12 345".
    grouped = rf"\b(\d+){delimiter}(\d{{3}})(?:{delimiter}(\d{{3}}))?(?:{delimiter}(\d{{3}}))?\b"
    joined = (line.str.replace(grouped, "$1$2$3$4") + delimiter).str.extract_all(cell)
    return pl.when(cells.list.len() > len(found.rows[0])).then(joined).otherwise(cells)


def _cell(index: int) -> pl.Expr:
    return pl.col("cells").list.get(index, null_on_oob=True).str.strip_chars(_PADDING)


def _find_list(stream: Stream, *, strict: bool) -> _List | None:
    """If `strict`, only where nearly all lines agree."""
    # A list that a script wrote may have a row for the quotation mark.
    lines = [each for each in stream.head_lines if each[0] != "#" and each.count('"') % 2 == 0]
    with_digits = sum(1 for line in lines if len(line) < 300 and _DIGIT.search(line))
    if strict and with_digits * 3 < len(lines):
        return None
    for sample in samples(lines):
        delimiter, rows = sample.delimiter, _with_thousands_joined(sample)
        is_headed = any("frequency" in map(role_of, row) for row in rows[:1])
        shapes = [_word_and_count(row, delimiter == " " and not is_headed) for row in rows]
        if not any(shapes):
            continue
        (word, count), agreeing = Counter(filter(None, shapes)).most_common(1)[0]
        counted = [row for row in rows if row[max(word, count) :] and _NUMBER.fullmatch(row[count])]
        preamble = rows.index(counted[0])
        body = rows[preamble:]
        is_list = (
            len(counted) >= min(0.9 * len(body), max(len(body) - 1, 2))
            and agreeing * 3 >= sum(not all(map(_NUMBER.fullmatch, row)) for row in body)
            and preamble < agreeing + 2 * (delimiter != " " or is_headed)
        )
        width = Counter(map(len, counted)).most_common(1)[0][0]
        headers = (row for row in rows[:preamble] if len(row) == width and any(map(role_of, row)))
        even = [row for row in counted if len(row) == width]
        found = _List(delimiter, [[], *headers][-1], even, word, count)
        if (is_list or not strict) and _count_candidates(found):
            return found
    return None


def _with_thousands_joined(sample: Sample) -> list[list[str]]:
    """The rows with "12", "345" as "12345", if that makes them more alike in width."""
    rows = [row for row in sample.rows if any(row)]
    grouped = re.compile(r"(?<![^\0])\d{1,3}(?:\0\d{3})+(?![^\0])")
    joined = [grouped.sub(lambda x: x[0].replace("\0", ""), "\0".join(row)) for row in rows]
    cut = [row.split("\0") for row in joined]
    before, after = (max(Counter(map(len, each)).values()) for each in (rows, cut))
    return cut if sample.delimiter in " ," and after > before else rows


def _word_and_count(row: Sequence[str], one_word: bool) -> tuple[int, int] | None:
    """The first word, and the first number after it or else the last one before it."""
    numbers = [at for at, cell in enumerate(row) if _NUMBER.fullmatch(cell)]
    words = [at for at, cell in enumerate(row) if cell and at not in numbers]
    if not (numbers and words) or " " in row[words[0]] or (one_word and len(words) > 1):
        return None
    # In `7, sport, Dinamo je pobijedio`, the number counts nothing.
    is_numbered_text = any(PROSE.search(row[at]) for at in words)
    before = None if is_numbered_text else numbers[-1]
    count = next((at for at in numbers if at > words[0]), before)
    return None if count is None else (words[0], count)


def _word_column(stream: Stream, found: _List) -> int:
    """The one headed so; else the first text, unless it repeats itself as classes or lemmas do."""
    if stream.options.column:
        return stream.options.column - 1
    roles = [role_of(heading) for heading in found.header]
    if "form" in roles:
        return roles.index("form")
    columns = list(zip(*found.rows, strict=True))
    variety = {
        at: len({*column})
        for at, column in enumerate(columns)
        if not all(map(_NUMBER.fullmatch, filter(None, column)))
        and roles[at : at + 1] not in (["word class"], ["tag"])
    }
    first = next((at for at in variety if 2 * variety[at] > max(variety.values())), found.word)
    akin = [at for at in variety if kinship(columns[at], columns[first]) >= 0.5]
    claims = {at: (roles[at : at + 1] != ["lemma"], variety[at]) for at in akin}
    best = [at for at in akin if claims[at] == max(claims.values())] or [first]
    if len({tuple(map(str.lower, columns[at])) for at in best}) > 1:
        raise stream.error(
            f"it is unclear which word of {found.delimiter.join(found.rows[0])!r} is counted, and "
            "which is its lemma. Head its column `word`, or name it with --column."
        )
    return best[0]


def _count_column(stream: Stream, found: _List) -> int:
    if stream.options.count_column:
        return stream.options.count_column - 1
    candidates = _count_candidates(found)
    whole = [at for at in candidates if all(_WHOLE.fullmatch(row[at]) for row in found.rows)]
    first, *others = whole or candidates[:1]
    for other in others:
        pairs = [[re.sub(r"\D", "", row[at]) for at in (first, other)] for row in found.rows]
        may_be_thousands = found.delimiter in " ," and all(len(b) == 3 for _, b in pairs)
        # No word has fewer tokens than it has documents.
        if may_be_thousands or any((len(a), a) < (len(b), b) for a, b in pairs):
            raise stream.error(
                f"it is unclear which number of {found.delimiter.join(found.rows[0])!r} is the "
                "count. Head its column `count`, or name it with --count-column."
            )
    return first


def _count_candidates(found: _List) -> list[int]:
    """The column headed as the count, or else the numbers on its side of the word."""
    roles = dict(enumerate(map(role_of, found.header)))
    numbers = [at for at, cell in enumerate(found.rows[0]) if _NUMBER.fullmatch(cell)]
    if headed := [at for at in numbers if roles.get(at) == "frequency"]:
        return headed[:1]
    side = [at for at in numbers if (at > found.word) == (found.number > found.word)]
    plain = [at for at in side if roles.get(at) not in ("statistic", "per million", "id")]
    return [at for at in plain or side if not _is_serial([row[at] for row in found.rows])]


def _is_serial(cells: Sequence[str]) -> bool:
    first = cells[:_SERIAL_ROWS]
    numbers = [int(cell) for cell in first if cell.isdecimal() and len(cell) <= _MAX_DIGITS]
    return len(numbers) == _SERIAL_ROWS and {b - a for a, b in pairwise(numbers)} == {1}
