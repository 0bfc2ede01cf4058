"""Cutting a string into the words that a lexicon sees in it, longest first, as lt-proc does."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import category

from corpora.spelling import BREAKS, LINE_BREAK, ZERO_WIDTH_SPACE, Spelling
from lexforge.lexicon.index import Index

_LONGEST_STRING = 200
_BREAKS = re.compile(f"[{BREAKS}]+")
_NEVER_PARTING = " .@_&"  # not in "crna rupa", "Fashion.hr", "R&D"


class Piece(NamedTuple):
    text: str
    is_known: bool


class Splitter:
    """Punctuation parts words, and so does a clitic. Any other apostrophe does not: з'явилася."""

    def __init__(
        self, spelling: Spelling, is_known: Callable[[str], bool], indexes: Sequence[Index]
    ) -> None:
        self._spelling, self._is_known, self._indexes = spelling, is_known, indexes
        self._proclitics = tuple(map(spelling.key, spelling.proclitics))
        self._enclitics = tuple(spelling.key(x) for x in spelling.enclitics if not x[0].isalpha())
        self._inside = f"{_NEVER_PARTING}{spelling.apostrophe}{spelling.marks}"

    @cached_property
    def bare_proclitics(self) -> tuple[str, ...]:
        """Those that can begin a string that is all letters."""
        return tuple(each for each in self._proclitics if each.isalpha() and "ʼ" not in each)

    def split(self, string: str) -> list[Piece]:
        """At least one piece. Punctuation that is part of no known word is left out."""
        word = self._spelling.spell(string)
        if self._is_known(word):
            return [Piece(word, True)]
        if len(word) > _LONGEST_STRING or "://" in word or not any(map(self._is_letter, word)):
            return [Piece(word, False)]
        pieces = self._split_trimmed(word)
        if all(piece.is_known for piece in pieces) or not _BREAKS.search(string):
            return pieces
        return self._split_at_breaks(string) or pieces

    def _split_at_breaks(self, string: str) -> list[Piece]:
        """A break that hides a hyphen, or that stands between known words. Else nothing."""
        if LINE_BREAK in string:
            hyphenated = self._spelling.spell(re.sub(f"{LINE_BREAK}+", "-", string))
            return [Piece(hyphenated, True)] if self._is_known(hyphenated) else []
        # Syllables are often words too, so soft hyphens never cut a word into more than two.
        readings = [[string[: x.start()], string[x.end() :]] for x in _BREAKS.finditer(string)]
        for words in [string.split(ZERO_WIDTH_SPACE), *readings]:
            spelt = filter(None, map(self._spelling.spell, words))
            pieces = [piece for word in spelt for piece in self.split(word)]
            if all(piece.is_known for piece in pieces):
                return pieces
        return []

    def _split_trimmed(self, word: str) -> list[Piece]:
        letters = [at for at, each in enumerate(word) if self._is_letter(each)]
        first, last = letters[0], letters[-1] + 1
        key = self._spelling.fold(word)
        if last - first == len(letters) == len(word) and not key.startswith(self.bare_proclitics):
            return [Piece(word, False)]
        spans: list[tuple[int, int, bool]] = []
        start = first
        while start < last:
            ends = self._ends(word, key, start, last)
            span = self._longest_known(word, start, ends, first, last)
            spans.append(span or (start, ends[0], False))
            start = spans[-1][1]
            while start < last and not self._is_letter(word[start]):
                start += 1
        if not all(is_known for _, _, is_known in spans):
            spans = self._rejoined(word, key, spans)
        return [Piece(word[start:end], is_known) for start, end, is_known in spans]

    def _ends(self, word: str, key: str, start: int, last: int) -> list[int]:
        """Where a word that starts here may end, the nearest first."""
        ends = {last, *(at for at in range(start + 1, last) if self._parts_words(word[at]))}
        if key.startswith(self._proclitics, start):
            ends.update(start + len(x) for x in self._proclitics if key.startswith(x, start))
        for enclitic in self._enclitics:
            ends.update(end - len(enclitic) for end in list(ends) if key.endswith(enclitic, 0, end))
        return sorted(end for end in ends if end > start)

    def _longest_known(
        self, word: str, start: int, ends: list[int], first: int, last: int
    ) -> tuple[int, int, bool] | None:
        """It may take in the mark before it, and at the string's end the mark after: -il, etc."""
        starts = [start - 1, start] if start and not self._is_letter(word[start - 1]) else [start]
        for end in [last + 1] * (last < len(word)) + ends[::-1]:
            for at in starts[::-1] if start == first else starts:
                if self._is_known(word[at:end]):
                    return at, end, True
        return None

    def _rejoined(
        self, word: str, key: str, spans: list[tuple[int, int, bool]]
    ) -> list[tuple[int, int, bool]]:
        """An unknown word keeps the hyphens that are its own: hip-hop, e-mail, HGK-a, show-u."""
        joined = spans[:1]
        for start, end, is_known in spans[1:]:
            before, gap, was_known = joined[-1]
            left, right = word[before:gap], word[start:end]
            is_own = (
                not (was_known or is_known)
                or 1 in (len(left), len(right))
                or (left.isupper() and right.islower())
                or self._is_ending(key[gap:end])
            )
            if word[gap:start] == "-" and not (was_known and is_known) and is_own:
                joined[-1] = before, end, False
            else:
                joined.append((start, end, is_known))
        return joined

    def _is_ending(self, key: str) -> bool:
        """Whether some paradigm inflects so. An ending with a `+` is another word, attached."""
        rows = (row for index in self._indexes for row in index.endings_spelt(key))
        return any("+" not in row.lemma + row.tag for row in rows)

    def _is_letter(self, character: str) -> bool:
        return category(character)[0] in "LMN" and character != self._spelling.apostrophe

    def _parts_words(self, character: str) -> bool:
        return category(character)[0] == "P" and character not in self._inside
