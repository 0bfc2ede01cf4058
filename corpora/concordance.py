"""Lines of context for many words, in one pass over a corpus."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from corpora.options import Options
from corpora.passages import Passages, Text, joined
from corpora.spelling import LINE_BREAK, Spelling, has_capitals_of
from corpora.streams import open_stream
from corpora.strings import Numbering, Tokens
from corpora.tokens import plain_words, split_words

Cut = Callable[[pl.DataFrame], pl.DataFrame]

CONTEXT_WORDS = 8
_CONTEXT_BYTES = 250
_SEARCHED_BYTES = 1 << 23
_PUNCTUATED = re.compile(r"(\W*)(.*?)(\W*)\Z", re.DOTALL)


class Concordance(NamedTuple):
    """A word as it was written. The three texts join, with no further spaces, to its line."""

    left: str
    word: str
    right: str
    source: str  # the web site, or else the file's name


class _Hit(NamedTuple):
    line: Concordance
    source: int
    neighbours: str


def find_concordances(
    files: Iterable[tuple[Path, Options]],
    forms: Iterable[str],
    lines: int = 3,
    occurrences: Mapping[str, int] | None = None,
    spelling: Spelling | None = None,
    cut: Cut = plain_words,
) -> dict[str, list[Concordance]]:
    """Up to `lines` for each form: with different neighbours and, if possible, different sources.

    Reading stops when all have enough, or all of their `occurrences` have been seen.
    A lexicon may give its `spelling`, and its way to `cut` the column `form` into words.
    """
    hits: dict[str, list[_Hit]] = {form: [] for form in forms}
    unseen: dict[str, float] = defaultdict(lambda: float("inf"), occurrences or {})
    wanted = {form for form in hits if unseen[form] and lines > 0}
    for text, found in _occurrences(files, wanted, spelling, cut) if wanted else ():
        for form, count in found["wanted"].value_counts().iter_rows():
            unseen[form] -= count
        for form, start, end, source, domain in _most_varied(found, 3 * lines).iter_rows():
            if len({hit.source for hit in hits[form]}) < lines:
                _keep(hits[form], _hit(form, text.content, start, end, source, domain), lines)
        wanted -= {
            form
            for form in found["wanted"].unique()
            if unseen[form] <= 0 or len({hit.source for hit in hits[form]}) >= lines
        }
        if not wanted:
            break
    return {form: [hit.line for hit in kept] for form, kept in hits.items()}


def _blocks(paths: Iterable[Path], options: Options) -> Iterator[Text]:
    held: list[Text] = []
    size = 0
    for text in (text for path in paths for text in _running_text(path, options)):
        held.append(text)
        size += len(text.content)
        if size >= _SEARCHED_BYTES:
            yield joined(held)
            held, size = [], 0
    if held:
        yield joined(held)


def _running_text(path: Path, options: Options) -> Iterator[Text]:
    with open_stream(path, options) as stream:
        for block in Passages(stream):
            if isinstance(block, Text):
                spans = block.spans.with_columns(
                    pl.col("domain").replace("", None).fill_null(path.name)
                )
                yield block._replace(spans=spans)


def _occurrences(
    files: Iterable[tuple[Path, Options]], wanted: set[str], spelling: Spelling | None, cut: Cut
) -> Iterator[tuple[Text, pl.DataFrame]]:
    """Each block, with the places of the forms that are still `wanted` when it is read."""
    for options, alike in groupby(files, key=lambda file: file[1]):
        met = Numbering()
        holders = pl.DataFrame(schema={"hash": pl.UInt64, "wanted": pl.String})
        for text in _blocks((path for path, _ in alike), options):
            if met.is_full():
                met, holders = Numbering(), holders.clear()
            tokens = Tokens.of(text.content, np.zeros(1, np.int64), np.zeros(1, np.uint64))
            _, new = met.add(tokens.counted().strings)
            words = cut(split_words(tokens.strings(new), options.spelling))
            held = uses_of(words, wanted, spelling or options.spelling).select("hash", "wanted")
            holders = pl.concat([holders, held.unique()]).filter(pl.col("wanted").is_in(wanted))
            places = tokens.find(holders["hash"].to_numpy()).cast({"start": pl.Int64})
            found = places.join_asof(text.spans, on="start").join(
                holders, on="hash", maintain_order="left"
            )
            yield text, found.select("wanted", "start", "end", "source", "domain")


def uses_of(words: pl.DataFrame, forms: Iterable[str], spelling: Spelling) -> pl.DataFrame:
    """The rows whose `form` is one of these, perhaps with capitals, and which one is `wanted`."""
    spelt = [(form, spelling.spell(form)) for form in forms]
    rows = [(form, each, spelling.fold(each)) for form, each in spelt]
    wanted = pl.DataFrame(rows, dict.fromkeys(["wanted", "spelt", "key"], pl.String), orient="row")
    found = words.with_columns(key=spelling.fold_column(pl.col("form"))).join(wanted, on="key")
    fits = map(has_capitals_of, found["form"], found["spelt"])
    return found.filter(pl.Series(fits, dtype=pl.Boolean)).drop("spelt", "key")


def _most_varied(found: pl.DataFrame, limit: int) -> pl.DataFrame:
    """A few occurrences of each form, every source's first before any source's second."""
    is_first = pl.struct("wanted", "source").is_first_distinct()
    ordered = pl.concat([found.filter(is_first), found.filter(~is_first)])
    return ordered.group_by("wanted", maintain_order=True).head(limit)


def _hit(form: str, content: bytes, start: int, end: int, source: int, domain: str) -> _Hit:
    def shown(part: bytes) -> str:
        return html.unescape(part.decode(errors="ignore").replace(LINE_BREAK, ""))

    left = shown(content[max(start - _CONTEXT_BYTES, 0) : start].rpartition(b"\n")[2]).split()
    right = shown(content[end : end + _CONTEXT_BYTES].partition(b"\n")[0]).split()
    string = shown(content[start : min(end, start + _CONTEXT_BYTES)])
    piece = re.search(rf"(?<!\w){re.escape(form)}(?!\w)", string, re.IGNORECASE)  # of l'enfant
    before, word, after = string.partition(piece[0]) if piece else _PUNCTUATED.findall(string)[0]
    line = Concordance(
        " ".join([*left[-CONTEXT_WORDS:], before]),
        word,
        " ".join([after, *right[:CONTEXT_WORDS]]),
        domain,
    )
    return _Hit(line, source, " ".join([*left[-2:], "", *right[:2]]).casefold())


def _keep(kept: list[_Hit], hit: _Hit, lines: int) -> None:
    """Add a hit that is no repetition, if need be in place of some source's second."""
    if any(hit.neighbours == other.neighbours for other in kept):
        return
    sources = [other.source for other in kept]
    if len(kept) < lines:
        kept.append(hit)
    elif hit.source not in sources:
        for index, source in enumerate(sources):
            if source in sources[:index]:
                kept[index] = hit
                break
