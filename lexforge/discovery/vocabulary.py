"""A corpus's distinct words, set against the lexicon."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl

from lexforge.lexicon import Lexicon
from lexforge.lexicon.columns import ColumnAnalyser

# Within one document, occurrences past this many say nothing more about the language.
_MOST_PER_DOCUMENT = 10
# Triage compares a word with this many of the commonest; the rest occur too seldom to matter.
_EVIDENCE_WORDS = 1_500_000
# Web text writes some names in small letters, so a few such spellings do not make a common word.
_CAPITALS_PER_SMALL_SPELLING = 5
_SHORT_ACRONYM = 3  # USB is not the word usb shouted

_form, _count, _key = pl.col("form"), pl.col("count"), pl.col("key")
_spread = pl.col("spread")
_WEIGHT = pl.min_horizontal(_count, _spread * _MOST_PER_DOCUMENT)
# One Lajk in a text says nothing of how widely a frequency list's lajk is used.
_WIDEST_SPREAD = pl.when(_spread.null_count() == 0).then(_spread.max())


class Coverage(NamedTuple):
    tokens: int
    known_tokens: int

    @property
    def share(self) -> float:
        return self.known_tokens / self.tokens if self.tokens else 0.0


class Vocabulary:
    """Word counts, the commonest first, with what the lexicon knows of them.

    A word's `key` is its lower case.
    """

    def __init__(self, counts: pl.DataFrame, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.analyser = ColumnAnalyser(lexicon)
        self._lower = lexicon.spelling.lower_column(_form)
        listed = self.analyser.lists(counts["form"])
        is_compound = self.analyser.are_compounds(counts["form"], ~listed)
        # Counted words are cut into pieces already.
        self._all = counts.with_columns(known=listed | is_compound, is_compound=is_compound)
        self.words = self._all.head(_EVIDENCE_WORDS).with_columns(key=self._lower)

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(*self._all.select(_count.sum(), known=_count.filter("known").sum()).row(0))

    @cached_property
    def unknown_spellings(self) -> pl.DataFrame:
        return self.words.filter(~pl.col("known"))

    @cached_property
    def form_counts(self) -> Counter[str]:
        """How often each exact spelling occurs, for tests that ask word by word."""
        counts: Counter[str] = Counter()
        dict.update(counts, zip(*(self.words[x].to_list() for x in ("form", "count")), strict=True))
        return counts

    def some_lemmas(self, most: int) -> list[str]:
        """An even sample. It goes by ids, so that retiring one lexeme does not shift the rest."""
        lexemes = self.lexicon.lexemes
        step = len(lexemes) // most + 1
        return [each.lemma for each in lexemes if each.id % step == 0]

    def all_unknown(self) -> pl.DataFrame:
        """The unknown spellings, however rare."""
        return self._all.filter(~pl.col("known"))

    def compounds(self) -> pl.DataFrame:
        return self._all.filter("is_compound")

    def ranked_batches(self, spellings: pl.DataFrame, size: int | None) -> Iterator[pl.DataFrame]:
        """The words of these spellings, the most telling first, in batches that grow from `size`.

        Each word is one row, for all its spellings in case.
        """
        # Ranked as hashes, so that the text of millions of rare words is never grouped or sorted.
        unknown = spellings.with_columns(hash=self._lower.hash())
        ranked = (
            unknown.lazy()
            .select("hash", "count", "spread", first=pl.int_range(pl.len(), dtype=pl.UInt32))
            .group_by("hash")
            .agg(_count.sum(), _WIDEST_SPREAD, pl.col("first").min())
            .select("hash", "first", "count", weight=_WEIGHT)
            .collect()
        )
        start, end = 0, size or ranked.height
        while start < ranked.height:
            best = ranked.lazy().sort("weight", "count", "first", descending=[True, True, False])
            batch = best.head(end).collect().slice(start).select("hash")
            rows = batch.join(unknown, on="hash", maintain_order="left")
            yield merge_cases(rows.with_columns(key=self._lower))
            start, end = end, 3 * end

    def counts_of(self, words: Iterable[str], column: str = "key") -> dict[str, int]:
        """How often these keys occur, or with `column="form"` these exact spellings."""
        wanted = pl.col(column).is_in(pl.Series(list(words), dtype=pl.String).implode())
        return dict(self.words.filter(wanted).group_by(column).agg(_count.sum()).iter_rows())

    def known_among(self, words: Iterable[str]) -> set[str]:
        """Those that the lexicon spells exactly so."""
        series = pl.Series(list(words), dtype=pl.String)
        return set(series.filter(self.analyser.lists_exactly(series)))

    def with_capitals(self, words: Iterable[str]) -> dict[str, str]:
        """For those that the lexicon has with capitals, that spelling: Zagreb, HDZ-a."""
        spellings = [
            (word, spelling)
            for word in words
            for head, hyphen, ending in [word.partition("-")]
            for spelling in (head.upper() + hyphen + ending, word.capitalize())
        ]
        known = self.known_among(spelling for _, spelling in spellings)
        return {word: spelling for word, spelling in spellings if spelling in known}


def merge_cases(spellings: pl.DataFrame) -> pl.DataFrame:
    """Give each key its plainest common spelling: lajk for Lajk and LAJK, but Samsung and HDZ."""
    is_small = _form == _key
    is_title = _form.str.slice(1) == _key.str.slice(1)
    is_short = _form.str.len_chars() <= _SHORT_ACRONYM
    preference = (
        pl.when(is_small | (is_short & ~is_title))
        .then(_CAPITALS_PER_SMALL_SPELLING)
        .when(is_title)
        .then(1.5)
        .otherwise(1.0)
    )
    usual = _form.get((_count * preference + is_small * 0.1).arg_max())
    return spellings.group_by("key", maintain_order=True).agg(
        usual, _count.sum(), _WIDEST_SPREAD, pl.col("dotted").sum()
    )
