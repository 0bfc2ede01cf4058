"""Finding given multiwords, such as "parce que", while a corpus is counted.

Each has an anchor, its longest word. Only the stretches of text around the strings that hold an
anchor are kept, and searched.
"""

from pathlib import Path

import numpy as np
import polars as pl

from corpora.hashing import Offsets
from corpora.spelling import Spelling
from corpora.strings import Tokens

_WORD = r"[\p{L}\p{M}\p{N}]+"
_UNIT = rf" ?(?:{_WORD}|[^ ])"  # a word or a mark, with the space before it
# Two spaces in a row, or a Windows line end, have an empty token between them.
_TOKENS_PER_WORD = 2
_form, _unit, _size = pl.col("form"), pl.col("unit"), pl.col("size")


class MultiwordFinder:
    def __init__(self, listing: Path, spelling: Spelling) -> None:
        self._spelling = spelling
        self._marks = ["'", "-", *spelling.marks]
        self._multiwords, shapes = _shapes(listing.read_text("utf-8"), spelling)
        self._shapes = (
            shapes.with_columns(anchor=spelling.lower_column(_form)).drop("form").unique()
        )
        # Cheaper than putting every word of the corpus into lower case.
        text = _form.str
        capitalised = text.head(1).str.to_uppercase() + text.slice(1)
        cases = pl.concat_list(_form, capitalised, text.to_uppercase())
        self._reaches = (
            shapes.with_columns(form=cases)
            .explode("form")
            .group_by("form")
            .agg(
                left=pl.col("before").max() * _TOKENS_PER_WORD,
                right=(_size - pl.col("before") - 1).max() * _TOKENS_PER_WORD,
            )
        )

    def anchors(self, words: pl.DataFrame) -> pl.DataFrame:
        """The `hash` of each `form` with an anchor, and how far `left` and `right` to read."""
        whole = words.lazy().select("hash", "form")
        marked = whole.filter(_form.str.contains_any(self._marks))
        parts = marked.with_columns(_form.str.extract_all(_WORD)).explode("form")
        held = pl.concat([whole, parts]).filter(_form.is_in(self._reaches["form"].implode()))
        reaches = held.collect(engine="in-memory").join(self._reaches, on="form")
        return reaches.group_by("hash").agg(pl.col("left", "right").max())

    def stretches(self, tokens: Tokens, anchors: pl.DataFrame, texts: Offsets) -> pl.DataFrame:
        """The `content` around these anchors, within the one `text` of those that start there."""
        uses = tokens.find(anchors["hash"].to_numpy()).join(anchors, on="hash").sort("token")
        token, left, right = (uses[name].to_numpy() for name in ("token", "left", "right"))
        text = np.searchsorted(texts, uses["start"].to_numpy(), "right") - 1
        text_ends = np.append(texts[1:] - 1, len(tokens.text))
        starts = np.maximum(tokens.spaces.take(token - left, mode="clip") + 1, texts[text])
        ends = np.minimum(tokens.spaces.take(token + right + 1, mode="clip"), text_ends[text])
        # Windows that overlap are joined, so that no multiword is seen twice.
        starts = np.minimum.accumulate(starts[::-1])[::-1]
        firsts = np.flatnonzero(starts > np.append(-1, np.maximum.accumulate(ends))[:-1])
        spans = zip(
            starts[firsts].tolist(), np.maximum.reduceat(ends, firsts).tolist(), strict=True
        )
        content = pl.Series([tokens.text[start:end] for start, end in spans], dtype=pl.Binary)
        return pl.DataFrame({"text": text[firsts], "content": content.cast(pl.String)})

    def find(self, stretches: pl.DataFrame) -> pl.DataFrame:
        """Replace the column `content` by the `form` of each multiword in it, as it is written."""
        lower, first = self._spelling.lower_column, pl.col("first")
        spelt = self._spelling.spell_column(pl.col("content")).str.replace_all(r"\s+", " ")
        units = stretches.with_columns(unit=(spelt + "\n").str.extract_all(_UNIT))
        units = units.drop("content").explode("unit").with_row_index("place")
        candidates = (
            units.with_columns(anchor=lower(_unit.str.strip_prefix(" ")))
            .join(self._shapes, on="anchor")
            .with_columns(first=pl.col("place") - pl.col("before"))
            .filter(first >= 0, first + _size <= units.height)
        )
        form = pl.repeat("", candidates.height, eager=True)
        for offset in range(max(self._shapes["size"])):
            is_longer = candidates["size"] > offset
            form += (
                units["unit"].gather((candidates["first"] + offset) * is_longer).set(~is_longer, "")
            )
        found = candidates.with_columns(form=form.str.strip_prefix(" "))
        found = found.filter(lower(_form).is_in(self._multiwords))
        # The leftmost and longest wins, so that no word is taken to stand in two.
        is_free = first >= (first + _size).cum_max().shift(fill_value=0)
        chosen = found.sort("first", "size", descending=[False, True]).filter(is_free)
        return chosen.select(*stretches.drop("content").columns, "form")


def _shapes(listing: str, spelling: Spelling) -> tuple[pl.Series, pl.DataFrame]:
    """The multiwords in lower case, and their anchors: `form`, units `before` it, `size` in all."""
    spelt = pl.DataFrame({"form": listing.split("\n")}).select(spelling.spell_column(_form))
    units = _form.str.extract_all(_UNIT).list.eval(pl.element().str.strip_prefix(" "))
    longest = _unit.list.eval(pl.element().str.len_chars()).list.arg_max()
    shapes = spelt.select(unit=units).select(
        form=_unit.list.get(longest),
        before=longest.cast(pl.Int64),
        size=_unit.list.len().cast(pl.Int64),
    )
    return spelt.select(spelling.lower_column(_form).implode()).to_series(), shapes.unique()
