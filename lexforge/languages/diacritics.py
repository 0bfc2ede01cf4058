"""Words with and without their diacritics: zašto, zasto."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product

from lexforge.languages import Language
from lexforge.languages.scripts import longest_of


class Diacritics:
    def __init__(self, language: Language) -> None:
        stripped = {}
        self._restored = defaultdict(list)  # c may be č or ć
        for letter, plain_spellings in language.diacritics.items():
            for plain in reversed(plain_spellings):  # so that `strip` gives the first
                for case in (str.lower, str.capitalize):
                    stripped[case(letter)] = case(plain)
                    self._restored[case(plain)].append(case(letter))
        self._stripped = str.maketrans(stripped)
        # Besides, č may be ć.
        self._confused = self._restored | {
            letter: [other for other in letters if other != letter]
            for letters in self._restored.values()
            for letter in letters
        }
        self._splitter = re.compile(f"({longest_of(self._confused)})")

    def strip(self, word: str) -> str:
        """The word as it is typed without diacritics."""
        return word.translate(self._stripped)

    def restorations(self, word: str, limit: int, *, confusions: bool = False) -> Iterator[str]:
        """Up to `limit` other spellings that could have been typed as this word.

        With `confusions`, letters with the same plain spelling stand for each other: č, ć.
        """
        others = self._confused if confusions else self._restored
        pieces = filter(None, self._splitter.split(word))
        choices = [(piece, *others.get(piece, ())) for piece in pieces]
        return map("".join, islice(product(*choices), 1, limit + 1))
