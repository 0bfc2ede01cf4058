"""Words and roots, ready to be looked up by their hashes in small letters."""

from functools import cached_property

import numpy as np

from corpora.spelling import Spelling
from lexforge.learning.hashing import HashedStrings

# A word's letter case: kuća, Zagreb, HNB-a.
SMALL, CAPITALISED, CAPITALS = CASES = range(3)
RESPELLINGS = (str, lambda word: word[:1].upper() + word[1:], str.upper)  # by letter case
_lower = Spelling().lower


class Words:
    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        lowered = list(map(_lower, texts))
        self.small = HashedStrings(lowered)
        self.cases = np.fromiter(map(_case, texts, lowered), np.int64, len(texts))

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def exact(self) -> HashedStrings:
        return HashedStrings(self.texts)


def readings_of_capitals(word: str, spelling: Spelling) -> list[str]:
    """KUĆA may be kuća or Kuća, and Kuća may be kuća. HNB-a and McDonald are what they are."""
    small = spelling.lower(word)
    if word.isupper():
        return list(dict.fromkeys([word, word[0] + small[1:], small]))
    return list(dict.fromkeys([word, small])) if word[1:].islower() else [word]


def _case(text: str, lowered: str) -> int:
    if text == lowered:
        return SMALL
    return CAPITALS if text[:1].isupper() and text[1:2].isupper() else CAPITALISED
