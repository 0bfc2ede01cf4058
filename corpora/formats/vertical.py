"""Vertical files (hrWaC, CLASSLA-web, siParl): a token on each line, and its annotation."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpora.formats.structures import Structures, is_tag
from corpora.streams import CHUNK, LINE_ENDS, Stream, cut_out, split_lines

_ENDS = (b"</s>\n", b"</s>\r\n", b"\n\n", *LINE_ENDS)
_BLOCKS_AHEAD = 2
_PIECE_BYTES = 1 << 20
_PIECES_DESCRIBED = 30
_SENTENCE_END = re.compile(rb"</s>\n|\n\n|\Z")
_PADDED_TAG = re.compile(rb">[ \t]+\n")
_NEWLINE = ord("\n")


class _Lines(NamedTuple):
    rows: NDArray[np.int64]  # numbers that keep sentences and tags in order
    content: bytes


def recognises(stream: Stream) -> bool:
    rows = [line.split("\t") for line in stream.head_lines if not is_tag(line)]
    # A line that starts with a tab is indented text.
    if not _nearly_all([len(row[0].split(maxsplit=1)) == 1 for row in rows]):
        return False
    if has_sentences(stream):
        return True
    # With no sentence tags, only short cells tell annotation from a table of texts.
    width = Counter(map(len, rows)).most_common(1)[0][0]
    return width > 1 and _nearly_all(
        [len(row) == width and all(cell.count(" ") < 2 for cell in row[:3]) for row in rows]
    )


def has_sentences(stream: Stream) -> bool:
    return any(re.match("<(s[ >]|g/>)", line) for line in stream.head_lines)


def read(stream: Stream) -> Iterator[pl.DataFrame]:
    column = stream.options.column or 1
    widest = max((line.count("\t") + 1 for line in stream.head_lines), default=column)
    if column > widest:
        raise stream.error(f"there is no column {column}, only {widest}. Choose with --column.")
    structures, parsed = Structures(), _parsed(stream, column)
    # Describing has a cost for each call, and a block of annotated tokens holds little text.
    while pieces := list(islice(parsed, _PIECES_DESCRIBED)):
        sentences, tags = map(_table, zip(*pieces, strict=True))
        yield structures.describe(sentences.rename({"line": "text"}), tags)


def _parsed(stream: Stream, column: int) -> Iterator[tuple[_Lines, _Lines]]:
    """The sentences and the tags of each piece of the file."""
    with ThreadPoolExecutor(_BLOCKS_AHEAD) as threads:
        ahead: deque[Future[list[tuple[_Lines, _Lines]]]] = deque()
        first_row = 0
        for block in stream.blocks(_ENDS):
            ahead.append(threads.submit(_parse_block, block, first_row, column))
            first_row += len(block) + 1
            if len(ahead) > _BLOCKS_AHEAD:
                yield from ahead.popleft().result()
        for task in ahead:
            yield from task.result()


def _nearly_all(truths: list[bool]) -> bool:
    return sum(truths) >= max(1, 0.9 * len(truths))


def _parse_block(block: bytes, first_row: int, column: int) -> list[tuple[_Lines, _Lines]]:
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    found, start = [], 0
    while start < len(block):
        # In pieces, so that the arrays stay in the processor's cache.
        end = next(_SENTENCE_END.finditer(block, start + _PIECE_BYTES)).end()
        found.append(_parse(memoryview(block)[start:end], first_row + start, column))
        start = end
    return found


def _table(pieces: Sequence[_Lines]) -> pl.DataFrame:
    lines = split_lines(b"".join([piece.content for piece in pieces]))
    rows = pl.Series("row", np.concatenate([piece.rows for piece in pieces]))
    return lines.insert_column(0, rows)


def _parse(piece: memoryview, first_row: int, column: int) -> tuple[_Lines, _Lines]:
    """Works on offsets into the bytes: making a string of each line takes four times as long."""
    text = b"".join([b"\n", piece, b"\n", b" " * CHUNK])
    data = np.frombuffer(text, np.uint8)
    borders = np.flatnonzero(data <= _NEWLINE)  # tabs too
    newlines = np.flatnonzero(data.take(borders) == _NEWLINE)  # as indexes into the borders
    line_ends = borders.take(newlines)
    starts, ends = line_ends[:-1] + 1, line_ends[1:]

    # Few lines can be anything but a token.
    first_bytes = data.take(starts)
    odd = np.flatnonzero((first_bytes == ord("<")) | (first_bytes == _NEWLINE))
    last_bytes = data[ends[odd] - 1]
    if ((last_bytes == ord(" ")) | (last_bytes == ord("\t"))).any() and _PADDED_TAG.search(text):
        return _parse(memoryview(_PADDED_TAG.sub(b">\n", text[1:-CHUNK])), first_row, column)
    has_tabs = newlines[odd + 1] - newlines[odd] > 1
    is_closed = (last_bytes == ord(">")) & (~has_tabs | (data[ends[odd] - 2] == ord('"')))
    tags = odd[is_closed | (starts[odd] == ends[odd])]

    openings = np.ndarray(len(text) - 3, ">u4", text, strides=(1,))[starts[tags]] >> 8

    def begin_with(*prefixes: bytes) -> NDArray[np.bool_]:
        return np.asarray(np.any([openings == int.from_bytes(each) for each in prefixes], 0))

    is_glue = begin_with(b"<g/")
    # In ParlaMint, </name> may stand between <g/> and its token.
    is_inline = is_glue | begin_with(b"<na", b"</n")
    described = tags[~(is_inline | begin_with(b"<s>", b"<s ", b"</s", b"</p"))]

    is_token = np.ones(len(starts), np.bool_)
    is_token[tags] = False
    tokens = np.flatnonzero(is_token)
    cell = np.minimum(newlines[:-1] + column, newlines[1:]).take(tokens)
    following = tags - np.arange(len(tags))  # the token after each tag, or one past the last
    spaces = np.full(len(tokens) + 1, ord(" "), np.uint8)
    spaces[following[is_glue]] = 0
    spaces[following[~is_inline]] = spaces[0] = spaces[-1] = _NEWLINE
    sentences = cut_out(text, borders.take(cell - 1) + 1, borders.take(cell), spaces[1:])
    return (
        _Lines(tokens[spaces[:-1] == _NEWLINE] + first_row, sentences.replace(b"\0", b"")),
        _Lines(described + first_row, cut_out(text, starts[described], ends[described], _NEWLINE)),
    )
