"""Typos: words that a slip in a frequent word explains better than a new word does."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import DamerauLevenshtein
from rapidfuzz.process import cpdist

from lexforge.discovery.families import Families
from lexforge.discovery.kinds import Diagnoses, Diagnosis, Kind
from lexforge.discovery.slips import SlipJudge
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.languages import Language
from lexforge.lexicon.templates import shared_prefix

_TARGETS = 150_000
_LONGEST_TARGET = 24
_ENDING = 3
_ESTABLISHED = 20  # An unknown word with this many uses has its typos too.
_LEAST_RATIO = 10  # The word meant must be this many times as frequent.
# Each inflected relative of a word multiplies that ratio, and the odds against a slip.
_ODDS_PER_RELATIVE, _MOST_RELATIVES = 3, 3
# A slip may be this many times as frequent as expected, since some are habits.
_SLACK, _SHORT_WORD_SLACK, _SHORT_WORD = 10, 1, 4

# How often one particular slip is made, for each time that the word is written.
_DOUBLING = 1e-3
_TRANSPOSITION = 5e-4
_OMISSION = 2e-3  # also a habit of speech: kolko, reko
_INSERTION = 1e-4
_SUBSTITUTION = 1e-4
_CARE = 0.1  # Slips are rarer in a first letter, and in a very short word.
_SHORT_TARGET = 3
_NEXT_KEY_LIKELIER = 6

_key = pl.col("key")


class _Slip(NamedTuple):
    expected: float  # how often the corpus would have it
    target: str
    target_count: int


def typos(
    words: Sequence[str],
    vocabulary: Vocabulary,
    families: Families,
    judge: SlipJudge,
    language: Language,
) -> Diagnoses:
    """The words that are one slip from a much commoner word."""
    next_keys = {x for row in language.keyboard for x in (*pairwise(row), *pairwise(row[::-1]))}
    words = [word for word in words if word.islower() and 2 < len(word) <= _LONGEST_TARGET]
    counts = vocabulary.counts_of(words)
    likeliest: dict[str, _Slip] = {}
    for word, target, target_count in _neighbours(words, counts, vocabulary):
        option = _Slip(target_count * _slip_rate(word, target, next_keys), target, target_count)
        likeliest[word] = max(option, likeliest.get(word, option))

    relatives = families.relatives(list(likeliest))
    expected = {}
    for word, slip in likeliest.items():
        count = counts.get(word, 0)
        odds = _ODDS_PER_RELATIVE ** min(len(relatives.get(word, ())), _MOST_RELATIVES)
        # Any short string is one slip from some frequent word: dag, da.
        slack = _SHORT_WORD_SLACK if len(slip.target) <= _SHORT_WORD else _SLACK
        if count <= min(2 + slip.expected * slack, slip.target_count / _least_ratio(count) / odds):
            expected[word] = slip.expected / odds

    slips = {word: likeliest[word] for word in judge.slips_among(expected)}
    targets = {slip.target for slip in slips.values()}
    names = vocabulary.with_capitals(targets - vocabulary.known_among(targets))
    diagnoses = {}
    for word, slip in slips.items():
        target, count = names.get(slip.target, slip.target), counts.get(word, 0)
        reason = (
            f"one slip from {target}, which occurs {slip.target_count:,} times to its {count:,}"
        )
        diagnoses[word] = Diagnosis(Kind.TYPO, reason, target)
    return diagnoses


def _least_ratio(count: int) -> int:
    # A small corpus cannot show a ratio of ten for a word that it has once.
    return _LEAST_RATIO if count > 1 else 3


def _neighbours(
    words: Sequence[str], counts: dict[str, int], vocabulary: Vocabulary
) -> list[tuple[str, str, int]]:
    """Each word with the much commoner words that are one edit away, and their counts.

    Words one edit apart are equal once each loses at most a letter, so a join finds them.
    """
    least = pl.Series(
        [_least_ratio(n := counts.get(word, 0)) * n for word in words], dtype=pl.Int64
    )
    asked = pl.DataFrame({"key": pl.Series(words, dtype=pl.String), "least": least})
    targets = (
        vocabulary.words.filter(pl.col("known") | (pl.col("count") >= _ESTABLISHED))
        .filter(_key.str.len_chars() <= _LONGEST_TARGET)
        .head(_TARGETS)
        .group_by("key")
        .agg(pl.col("count").sum(), pl.col("known").any())
        .filter(pl.col("count") >= (least.min() or 0))
    )
    pairs = (
        _shortened(targets)
        .join(_shortened(asked), on="short", suffix="_asked")
        .filter(pl.col("count") >= pl.col("least"), _key != pl.col("key_asked"))
        # Beside an unknown word, another ending is another of its forms: ustvrdili, ustvrdilo.
        .filter(pl.col("known") | ~pl.col("key_asked").str.starts_with(_key.str.head(-_ENDING)))
        .select("key_asked", "key", "count")
        .unique()
        .collect()
    )
    if pairs.is_empty():
        return []
    distances = cpdist(
        pairs["key_asked"].to_list(), pairs["key"].to_list(), scorer=DamerauLevenshtein.distance
    )
    return pairs.filter(distances == 1).rows()


def _shortened(words: pl.DataFrame) -> pl.LazyFrame:
    length = _key.str.len_chars()
    return pl.concat(
        words.lazy()
        .filter(length >= cut)
        .with_columns(short=_key.str.head(cut) + _key.str.slice(cut + 1))
        for cut in range(_LONGEST_TARGET + 1)
    )


def _slip_rate(word: str, target: str, next_keys: set[tuple[str, str]]) -> float:
    at = len(shared_prefix([word, target]))
    if len(word) > len(target):
        rate = _DOUBLING if at and word[at] == word[at - 1] else _INSERTION
        if not next_keys.isdisjoint(pairwise(word[max(at - 1, 0) : at + 2])):
            rate = max(rate, _INSERTION * _NEXT_KEY_LIKELIER)
    elif len(word) < len(target):
        rate = _OMISSION
    elif word[at + 1 :] != target[at + 1 :]:
        rate = _TRANSPOSITION
    else:
        rate = _SUBSTITUTION * (_NEXT_KEY_LIKELIER if (word[at], target[at]) in next_keys else 1)
    return rate * (1 if at else _CARE) * (1 if len(target) > _SHORT_TARGET else _CARE)
