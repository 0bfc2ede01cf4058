"""Sentences as the models see them: each distinct word is described once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from operator import add
from typing import NamedTuple

import numpy as np

from lexforge.files.conllu import Sentence
from lexforge.tagging.arrays import Integers, Sparse, indicator, numbered
from lexforge.tagging.listings import Listing
from lexforge.tagging.lookup import Lookup

_LONG_RUNS = re.compile(r"(.)\1\1+")


class WordType(NamedTuple):
    """A spelling, at the start of a sentence or inside one."""

    form: str  # in the lexicon's script
    spelling: str  # what features are made of: a non-standard model drops the diacritics
    initial: bool
    listing: Listing | None  # None where there is no lexicon to ask


class Passage(NamedTuple):
    """Sentences end to end. `tokens` holds positions in `types`."""

    sentences: Sequence[Sentence]
    types: list[WordType]
    tokens: Integers
    lengths: Integers


def passage_of(
    sentences: Sequence[Sentence], lookup: Lookup, blind: Sequence[bool] | None = None
) -> Passage:
    """Look up the words of these sentences, except in those that `blind` marks."""
    distinct, tokens = numbered(
        (word.form, not position, unaided)
        for sentence, unaided in zip(sentences, blind or [False] * len(sentences), strict=True)
        for position, word in enumerate(sentence.words)
    )
    keys = [(lookup.language.spell(form), initial, unaided) for form, initial, unaided in distinct]
    listings = lookup.listings({form for form, _, unaided in keys if not unaided})
    types = [
        WordType(form, lookup.spelling(form), initial, None if unaided else listings.get(form))
        for form, initial, unaided in keys
    ]
    lengths = [len(sentence.words) for sentence in sentences]
    return Passage(sentences, types, tokens, np.array(lengths, int))


def features_of(word: WordType, use_lexicon: bool) -> list[str]:
    """The features of a word. The first letter names the family.

    w word, 1-4 suffix, 5-8 suffix of a capitalised word, p prefix, s shape,
    k whether the lexicon knows it, m each MSD, a all its MSDs together, n each of its classes.
    """
    listing = word.listing if use_lexicon else None
    features = _spelling_features(word, listing)
    return features + _lexicon_features(listing.msds, listing.classes) if listing else features


def _spelling_features(word: WordType, listing: Listing | None) -> list[str]:
    spelling, lower = word.spelling, word.spelling.lower()
    shape = shape_of(spelling)
    suffixes = lower[-1:], lower[-2:], lower[-3:], lower[-4:]
    features = ["w" + lower, "s" + shape + "^" * word.initial, "p" + lower[:3]]
    features += map(add, "1234"[: len(lower)], suffixes)
    is_listed = listing and listing.msds
    if spelling != lower and not (word.initial and is_listed):
        features += map(add, "5678"[: len(lower)], suffixes)
    features.append("k?" if listing is None else ("k+" if is_listed else "k-") + shape[0])
    return features


def _lexicon_features(msds: tuple[str, ...], classes: tuple[str, ...]) -> list[str]:
    if not msds:
        return []
    return ["a" + " ".join(msds), *("m" + msd for msd in msds), *("n" + name for name in classes)]


def shape_of(spelling: str) -> str:
    """Zagreb is `ull`, and 2016. is `dd.`: runs of a kind of character are packed to two."""
    if spelling.isalpha():
        if spelling.islower():
            return "ll"[: len(spelling)]
        if spelling[0].isupper() and spelling[1:].islower():
            return "ull"[: len(spelling)]
    return _LONG_RUNS.sub(r"\1\1", "".join(map(_kind_of, spelling)))[:8]


@lru_cache(maxsize=10_000)
def _kind_of(character: str) -> str:
    if character.isalpha():
        return "u" if character.isupper() else "l"
    return "d" if character.isdigit() else character


class Features:
    """The numbered features of a model. `use_lexicon` is whether it was trained with one."""

    def __init__(self, names: Iterable[str], use_lexicon: bool) -> None:
        self.numbers: Mapping[str, int] = {name: n for n, name in enumerate(dict.fromkeys(names))}
        self.use_lexicon = use_lexicon
        self.families = np.array([name[0] for name in self.numbers])

    def __len__(self) -> int:
        return len(self.numbers)

    def knows(self, word: WordType) -> bool:
        """Whether the treebank or the lexicon has this word."""
        return "w" + word.spelling.lower() in self.numbers or bool(
            word.listing and word.listing.lemmas
        )

    def matrix(self, types: Iterable[WordType]) -> Sparse:
        """Words by features. Features that training never saw are left out."""
        number_of = self.numbers.get

        def known(features: list[str]) -> list[int]:
            return [number for number in map(number_of, features) if number is not None]

        # Thousands of words have the same MSDs.
        from_lexicon = cache(lambda *entry: known(_lexicon_features(*entry)))

        def row(word: WordType) -> list[int]:
            listing = word.listing if self.use_lexicon else None
            numbers = known(_spelling_features(word, listing))
            return numbers + from_lexicon(listing.msds, listing.classes) if listing else numbers

        return indicator(map(row, types), len(self))
