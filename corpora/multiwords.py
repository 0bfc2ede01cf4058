"""Finding given multiwords, such as "parce que", while a corpus is counted.

Each has an anchor, its longest word. The text is read only around the strings that hold one.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from corpora.hashing import Hashes, Offsets
from corpora.options import Options
from corpora.spelling import Spelling
from corpora.strings import Tokens

_WORD = r"[\w&&[^\x{200C}\x{200D}]]+"
_UNIT = rf"[ \n]?(?:{_WORD}|\S)"  # a word or a mark, with the space before it
# Two spaces in a row, or a Windows line end, have an empty token between them.
_TOKENS_PER_WORD = 2
_anchor, _unit = pl.col("anchor"), pl.col("unit")


class MultiwordFinder:
    def __init__(self, multiwords: Sequence[str], spelling: Spelling) -> None:
        self._spelling = spelling
        lower = spelling.lower_column(spelling.spell_column(pl.col("text").str.strip_chars()))
        texts = pl.DataFrame({"text": multiwords}).select(lower.unique())
        units = pl.col("text").str.extract_all(_UNIT).list.eval(pl.element().str.strip_chars())
        longest = _unit.list.eval(pl.element().str.len_chars()).list.arg_max()
        self._texts = texts["text"].implode()
        # How many units stand before the anchor, and how many there are in all.
        self._shapes = (
            texts.select(unit=units)
            .select(anchor=_unit.list.get(longest), before=longest, size=_unit.list.len())
            .cast({"before": pl.Int64, "size": pl.Int64})
            .unique()
        )
        after = pl.col("size") - pl.col("before") - 1
        self._reaches = self._shapes.group_by("anchor").agg(
            left=pl.col("before").max() * _TOKENS_PER_WORD, right=after.max() * _TOKENS_PER_WORD
        )

    def anchors(self, words: pl.DataFrame) -> pl.DataFrame:
        """The `hash` of each `form` with an anchor, and how far `left` and `right` to read."""
        lower = words.select("hash", anchor=self._spelling.lower_column(pl.col("form")))
        marks = f"['{re.escape('-' + self._spelling.marks)}]"
        parts = lower.filter(_anchor.str.contains(marks)).with_columns(
            _anchor.str.extract_all(_WORD)
        )
        held = pl.concat([lower, parts.explode("anchor")]).join(self._reaches, on="anchor")
        return held.group_by("hash").agg(pl.col("left", "right").max())

    def find(self, tokens: Tokens, anchors: pl.DataFrame, text_starts: Offsets) -> pl.DataFrame:
        """Each use, as it is written: its `form`, and the number of the `text` that it is in."""
        hashes: Hashes = anchors["hash"].to_numpy()
        uses = tokens.find(hashes).join(anchors, on="hash")
        token, last = uses["token"].to_numpy(), len(tokens.keys)
        text = np.searchsorted(text_starts, uses["start"].to_numpy(), "right") - 1
        starts = tokens.spaces[np.maximum(token - uses["left"].to_numpy(), 0)] + 1
        ends = tokens.spaces[np.minimum(token + uses["right"].to_numpy() + 1, last)]
        windows = pl.DataFrame(
            {
                "text": text,
                "start": np.maximum(starts, text_starts[text]),
                "end": np.minimum(ends, np.append(text_starts, len(tokens.text) + 1)[text + 1] - 1),
            }
        )
        stretches = _merged(windows)
        cut = [tokens.text[start:end] for start, end in stretches.select("start", "end").rows()]
        content = pl.Series(cut, dtype=pl.Binary).cast(pl.String)
        return self._in_stretches(stretches.select("text", content=content))

    def _in_stretches(self, stretches: pl.DataFrame) -> pl.DataFrame:
        spelling, first, size = self._spelling, pl.col("first"), pl.col("size")
        spelt = spelling.spell_column(pl.col("content")).str.replace_all(r"\s+", " ")
        units = stretches.select("text", unit=(spelt + " \0").str.extract_all(_UNIT)).explode(
            "unit"
        )
        candidates = (
            units.select(
                "text",
                place=pl.int_range(pl.len()),
                anchor=spelling.lower_column(_unit.str.strip_chars()),
            )
            .join(self._shapes, on="anchor")
            .select("text", "size", first=pl.col("place") - pl.col("before"))
            .filter(first >= 0, first + size <= units.height)
            .unique()
            .with_row_index("candidate")
        )
        spans = candidates.select("candidate", place=pl.int_ranges(first, first + size))
        spans = spans.explode("place").drop_nulls()
        forms = (
            spans.with_columns(units["unit"].gather(spans["place"]))
            .group_by("candidate", maintain_order=True)
            .agg(form=_unit.str.join().str.strip_chars())
        )
        found = candidates.with_columns(forms["form"]).filter(
            spelling.lower_column(pl.col("form")).is_in(self._texts)
        )
        # The leftmost and longest wins, so that no word is taken to stand in two.
        ordered = found.sort("first", "size", descending=[False, True])
        is_free = first >= (first + size).cum_max().shift(fill_value=0)
        return ordered.filter(is_free).select("text", "form")


def finder_for(options: Options) -> MultiwordFinder:
    return MultiwordFinder(
        Path(options.multiwords).read_text("utf-8").split("\n"), options.spelling
    )


def _merged(windows: pl.DataFrame) -> pl.DataFrame:
    """Stretches of text, each of windows that overlap."""
    start, end = pl.col("start"), pl.col("end")
    stretch = (start > end.cum_max().shift(fill_value=-1)).cum_sum().alias("stretch")
    return (
        windows.sort("start").group_by(stretch).agg(pl.col("text").first(), start.min(), end.max())
    )
