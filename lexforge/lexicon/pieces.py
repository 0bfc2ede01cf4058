"""Cutting a string into the words that a lexicon sees in it, longest first, as lt-proc does."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import category

from corpora.spelling import BREAKS, LINE_BREAK, ZERO_WIDTH_SPACE, Spelling
from lexforge.lexicon.index import Index

_LONGEST_STRING = 200
_BREAKS = re.compile(f"[{BREAKS}]+")
_NEVER_PARTING = " .@_&"  # not in "crna rupa", "Fashion.hr", "R&D"
_MOST_ENDS = 12  # a lexicon's word has no more hyphens than this
_LETTER, _PARTING, _INNER = "a-'"  # the roles of characters
_PARTS = re.compile(f"(?<={_LETTER})[{_INNER}]*{_PARTING}")


class Piece(NamedTuple):
    text: str
    is_known: bool


class _Cut(NamedTuple):
    start: int
    end: int
    is_known: bool


class _Roles(dict[int, str]):
    """For `str.translate`: what each character is to a word."""

    def __missing__(self, code: int) -> str:
        kind = category(chr(code))[0]
        return self.setdefault(
            code, _LETTER if kind in "LMN" else _PARTING if kind == "P" else _INNER
        )


class Splitter:
    """Punctuation parts words, and so does a clitic. Any other apostrophe does not: з'явилася."""

    def __init__(
        self, spelling: Spelling, is_known: Callable[[str], bool], indexes: Sequence[Index]
    ) -> None:
        self._spelling, self._is_known, self._indexes = spelling, is_known, indexes
        self._proclitics = set(map(spelling.key, spelling.proclitics))
        self._proclitic_lengths = set(map(len, self._proclitics))
        self._enclitics = tuple(spelling.key(x) for x in spelling.enclitics if not x[0].isalpha())
        inner = f"{_NEVER_PARTING}{spelling.apostrophe}{spelling.marks}"
        self._roles = _Roles(dict.fromkeys(map(ord, inner), _INNER))
        # Those that can begin a string that is all letters.
        self.bare_proclitics = [x for x in self._proclitics if {*self._roles_in(x)} == {_LETTER}]

    def split(self, string: str) -> list[Piece]:
        """At least one piece. Punctuation that is part of no known word is left out."""
        word = self._spelling.spell(string)
        if self._is_known(word):
            return [Piece(word, True)]
        roles = self._roles_in(word)
        if len(word) > _LONGEST_STRING or "://" in word or _LETTER not in roles:
            return [Piece(word, False)]
        pieces = [
            Piece(word[start:end], is_known) for start, end, is_known in self._spans(word, roles)
        ]
        if not _BREAKS.search(string) or all(piece.is_known for piece in pieces):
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

    def _spans(self, word: str, roles: str) -> list[_Cut]:
        key, spans, start = self._spelling.fold(word), [], roles.find(_LETTER)
        while start >= 0:
            ends = self._ends(key, roles, start)
            spans.append(
                self._longest_known(word, roles, start, ends) or _Cut(start, ends[0], False)
            )
            start = roles.find(_LETTER, spans[-1].end)
        return self._rejoined(word, key, spans)

    def _ends(self, key: str, roles: str, start: int) -> list[int]:
        """Where a word that starts here may end, the nearest first."""
        ends = {roles.rfind(_LETTER) + 1, *(x.start() for x in _PARTS.finditer(roles, start))}
        clitic_ends = (min(start + length, len(key)) for length in self._proclitic_lengths)
        ends.update(end for end in clitic_ends if key[start:end] in self._proclitics)
        for enclitic in self._enclitics:
            ends.update([end - len(enclitic) for end in ends if key.endswith(enclitic, 0, end)])
        return sorted(end for end in ends if end > start)[:_MOST_ENDS]

    def _longest_known(self, word: str, roles: str, start: int, ends: list[int]) -> _Cut | None:
        """It may take in the mark before it, and at the string's end the mark after: -il, etc."""
        if ends[-1] < len(word) and _LETTER not in roles[ends[-1] :]:
            ends = [*ends, ends[-1] + 1]
        starts = [start, start - 1] if start and roles[start - 1] != _LETTER else [start]
        for end in reversed(ends):
            for at in starts:
                if self._is_known(word[at:end]):
                    return _Cut(at, end, True)
        return None

    def _rejoined(self, word: str, key: str, spans: list[_Cut]) -> list[_Cut]:
        joined: list[_Cut] = []
        for span in spans:
            while joined and self._are_one(word, key, joined[-1], span):
                span = _Cut(joined.pop().start, span.end, False)
            joined.append(span)
        return joined

    def _are_one(self, word: str, key: str, first: _Cut, second: _Cut) -> bool:
        """Whether a hyphen between them is an unknown word's own: hip-hop, e-mail, show-u."""
        if word[first.end : second.start] != "-":
            return False
        left, right = word[first.start : first.end], word[second.start : second.end]
        is_acronym = len(left) > 1 and left.isupper() and right.islower()
        endings = (
            x for each in self._indexes for x in each.endings_spelt(key[first.end : second.end])
        )
        if first.is_known and second.is_known:  # NATO-a is a form of NATO, and not "NATO but"
            return is_acronym and (len(right) == 1 or any(endings))
        return (
            is_acronym
            or not (first.is_known or second.is_known)
            or 1 in (len(left), len(right))
            or any("+" not in x.lemma + x.tag for x in endings)  # with a +, it is a word attached
        )

    def _roles_in(self, word: str) -> str:
        return word.translate(self._roles)
