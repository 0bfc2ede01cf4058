"""The features of a word. Each is a string whose first letter names its family: "2ma", "mNcfpd"."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import add

import numpy as np

from lexforge.learning.arrays import Sparse, indicator
from lexforge.tagging.lexicon_tags import NOT_ASKED
from lexforge.tagging.passages import WordType

WORD, SHAPE, PREFIX = "w", "s", "p"
SUFFIXES, CAPITALISED_SUFFIXES = "1234", "5678"  # of one to four letters
# From the lexicon: whether it has the word, each MSD, all MSDs as one, and each word class.
KNOWN, MSD, AMBIGUITY_CLASS, WORD_CLASS = "k", "m", "a", "n"
ALL = [WORD, SHAPE, PREFIX, *SUFFIXES, *CAPITALISED_SUFFIXES]
ALL += [KNOWN, MSD, AMBIGUITY_CLASS, WORD_CLASS]
NO_LEXICON = KNOWN + "?"

_LONG_RUNS = re.compile(r"(.)\1\1+")


def features_of(word: WordType, use_lexicon: bool) -> list[str]:
    listed = word.listed if use_lexicon else NOT_ASKED
    lower, shape = word.spelling.lower(), shape_of(word.spelling)
    suffixes = (lower[-1:], lower[-2:], lower[-3:], lower[-4:])[: len(lower)]
    features = [WORD + lower, SHAPE + shape + "^" * word.initial, PREFIX + lower[:3]]
    features += map(add, SUFFIXES, suffixes)
    if word.spelling != lower and not (word.initial and listed.msds):
        features += map(add, CAPITALISED_SUFFIXES, suffixes)
    if not listed.msds:
        return [*features, NO_LEXICON if listed is NOT_ASKED else f"{KNOWN}-{shape[0]}"]
    return [*features, f"{KNOWN}+{shape[0]}", *_lexicon_features(listed.msds, listed.classes)]


@lru_cache(maxsize=10_000)
def _lexicon_features(msds: tuple[str, ...], classes: tuple[str, ...]) -> list[str]:
    features = [AMBIGUITY_CLASS + " ".join(msds), *(MSD + msd for msd in msds)]
    return features + [WORD_CLASS + name for name in classes]


def shape_of(spelling: str) -> str:
    """Zagreb is `ull`, and 2016. is `dd.`: runs of a kind of character are packed to two."""
    if spelling.isalpha() and spelling.islower():  # most words
        return "ll"[: len(spelling)]
    return _LONG_RUNS.sub(r"\1\1", "".join(map(_kind_of, spelling)))[:8]


@lru_cache(maxsize=10_000)
def _kind_of(character: str) -> str:
    if character.isalpha():
        return "u" if character.isupper() else "l"
    return "d" if character.isdigit() else character


class FeatureIndex:
    """The numbered features of a model. `use_lexicon` is whether it was trained with one."""

    def __init__(self, names: Iterable[str], use_lexicon: bool) -> None:
        self.numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        self.use_lexicon = use_lexicon
        self.families = np.array([name[0] for name in self.numbers])

    def knows(self, word: WordType) -> bool:
        """Whether the treebank or the lexicon has this word."""
        return WORD + word.spelling.lower() in self.numbers or bool(word.listed.lemmas)

    def matrix(self, types: Iterable[WordType]) -> Sparse:
        """Words by features. Features that training never saw are left out."""
        rows = (map(self.numbers.get, features_of(word, self.use_lexicon)) for word in types)
        return indicator(([n for n in row if n is not None] for row in rows), len(self.numbers))
