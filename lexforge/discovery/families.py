"""Unknown words that differ only in an ending. They show each other to be real words."""

from collections.abc import Sequence

import polars as pl

from lexforge.discovery.inflections import LONGEST_ENDING
from lexforge.discovery.vocabulary import Vocabulary

_SHORTEST_STEM = 3
# A stray misspelling of a frequent word is not one of its inflected forms.
_RAREST_RELATIVE = 1 / 50

_key, _count = pl.col("key"), pl.col("count")


class Families:
    def __init__(self, vocabulary: Vocabulary, endings: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        self._endings = endings

    def relatives(self, words: Sequence[str]) -> dict[str, list[str]]:
        """For lower-case words, the other unknown words that differ only in a common ending.

        `boom` has boom-a and boom-om, so it is a word of the language; a slip has none.
        """
        counts = self._vocabulary.counts_of(words)
        asked = pl.DataFrame(
            {"key": words, "count": [counts.get(word, 0) for word in words]},
            schema={"key": pl.String, "count": pl.Int64},
        )
        stems = self.stems(asked.lazy()).collect()
        beginnings = stems["stem"].str.head(_SHORTEST_STEM).unique().implode()
        others = self._vocabulary.unknown_spellings.lazy().select("key", "count")
        others = self.stems(others.filter(_key.str.head(_SHORTEST_STEM).is_in(beginnings)))
        families = (
            stems.lazy()
            .join(others, on="stem", suffix="_other")
            .filter(_key != pl.col("key_other"), pl.col("count_other") >= _count * _RAREST_RELATIVE)
            .group_by("key", "stem")
            .agg(family=pl.col("key_other").unique().sort())
            .sort(pl.col("family").list.len(), "stem")
        )
        # The largest family of a word comes last, and so stays.
        return dict(families.select("key", "family").collect().iter_rows())

    def stems(self, words: pl.LazyFrame, shortest: int = _SHORTEST_STEM) -> pl.LazyFrame:
        """A row for each `stem` that a word's `key` has before a common ending."""
        length = _key.str.len_chars()
        return pl.concat(
            words.filter(
                length >= shortest + size, _key.str.tail(size).is_in(self._endings)
            ).with_columns(stem=_key.str.head(length - size))
            for size in range(LONGEST_ENDING + 1)
        )
