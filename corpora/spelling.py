"""The rule of spelling: how a word is written, and when two spellings are the same word.

Each step is given for one word and, where whole vocabularies need it, for a Polars column.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

SOFT_HYPHEN, ZERO_WIDTH_SPACE = "\xad", "\u200b"
LINE_BREAK = "\x7f"  # stands for the hyphen and the line end of a word that was divided
BREAKS = SOFT_HYPHEN + ZERO_WIDTH_SPACE + LINE_BREAK  # only a lexicon can tell if they part words
JOINERS = "\u200c\u200d"  # part of the spelling in Persian and Sinhala, and noise elsewhere
APOSTROPHES = "'’ʼ´"

_INVISIBLE = "\u061c\u180e\u200e\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
_LOOKALIKES = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys("‐‑", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬁﬂﬀﬃﬄǄǅǆǇǈǉǊǋǌ"},
}
_NO_TEXT = re.compile("[\0\x1e\x1f\ud800-\udfff]")  # which no index can hold


@dataclass(frozen=True)
class Spelling:
    """How one lexicon writes its words. The defaults suit a lexicon that says nothing."""

    transliteration: dict[str, str] = field(default_factory=dict)  # in lower case: љ to lj
    marks: str = ""  # what belongs in a word besides letters, such as the dot of paral·lel
    apostrophe: str = "'"
    lookalikes: dict[str, str] = field(default_factory=dict)  # it never writes ş, but always ș
    equivalents: dict[str, str] = field(default_factory=dict)  # it writes both ё and е
    dotless_i: bool = False  # I is the capital of ı
    proclitics: list[str] = field(default_factory=list)  # words that need no space after them: l'
    enclitics: list[str] = field(default_factory=list)  # and none before them
    punctuation: str = ""  # what parts words, but for those that are listed with it: km/h

    def spell(self, word: str) -> str:
        """The word as the lexicon would write it: in NFC, with its script and its apostrophe."""
        if not self._unusual.search(word):
            return unicodedata.normalize("NFC", word)
        word = unicodedata.normalize("NFC", re.sub(self._invisible(BREAKS), "", word))
        spelt = word.translate(self._translation)
        # Љ is Lj in Људи and LJ in ЉУДИ, also before an ending: ЉЖ-а.
        if len(spelt) > len(word) and word[:1].isupper() and word[1:2].isupper():
            for digraph, capitals in self._digraphs.items():
                spelt = spelt.replace(digraph, capitals)
        return unicodedata.normalize("NFC", spelt)

    def lower(self, word: str) -> str:
        """In small letters, one for each capital: Python's own `lower` makes two of İ."""
        return (word.replace("I", "ı") if self.dotless_i else word).replace("İ", "i").lower()

    def key(self, word: str) -> str:
        """What all spellings of a word share, in any letter case."""
        return self.fold(self.spell(word))

    def fold(self, spelt: str) -> str:
        """The key of a word that `spell` has made. It is as long as the word."""
        key = self.lower(spelt)
        for letter, other in self._folded.items():
            key = key.replace(letter, other)
        return key if key.isprintable() else _NO_TEXT.sub("\ufffd", key)

    def fits(self, word: str, form: str) -> bool:
        """Whether a word of a text can be this form of the lexicon."""
        word, form = self.spell(word), self.spell(form)
        return self.fold(word) == self.fold(form) and has_capitals_of(word, form)

    def spell_column(self, words: "pl.Expr", keeping: str = "") -> "pl.Expr":
        """`spell`, but for any of the `BREAKS` that it is `keeping`."""
        import polars as pl

        dropped = "".join(each for each in BREAKS if each not in keeping)
        words = words.str.replace_all(self._invisible(dropped), "").str.normalize("NFC")
        spelt = words.str.replace_many(self._respellings)
        if self._digraphs:
            is_longer = spelt.str.len_chars() > words.str.len_chars()
            in_capitals = is_longer & words.str.contains(r"^\p{Uppercase}{2}")
            capitals = spelt.str.replace_many(self._digraphs)
            spelt = pl.when(in_capitals).then(capitals).otherwise(spelt)
        return spelt.str.normalize("NFC") if self.transliteration or self.lookalikes else spelt

    def lower_column(self, words: "pl.Expr") -> "pl.Expr":
        capitals = {"İ": "i", "I": "ı"} if self.dotless_i else {"İ": "i"}
        return words.str.replace_many(capitals).str.to_lowercase()

    def fold_column(self, spelt: "pl.Expr") -> "pl.Expr":
        return self.lower_column(spelt).str.replace_many(self._folded)

    @cached_property
    def respelt(self) -> str:
        """The characters that `spell` replaces or drops, as a regular expression."""
        return f"{self._invisible(BREAKS)[:-1]}{re.escape(''.join(self._respellings))}]"

    def _invisible(self, breaks: str) -> str:
        return f"[{_INVISIBLE}{breaks}{''.join(x for x in JOINERS if x not in self.marks)}]"

    @cached_property
    def _unusual(self) -> re.Pattern[str]:
        return re.compile(self.respelt)

    @cached_property
    def _respellings(self) -> dict[str, str]:
        capitals = {old.upper(): new.capitalize() for old, new in self.transliteration.items()}
        table = _LOOKALIKES | self.lookalikes | capitals | self.transliteration
        table = {old: new.replace("'", self.apostrophe) for old, new in table.items()}
        return {old: new for old, new in table.items() if old != new and len(old) == 1}

    @cached_property
    def _translation(self) -> dict[int, str]:
        return {ord(old): new for old, new in self._respellings.items()}

    @cached_property
    def _digraphs(self) -> dict[str, str]:
        return {x.capitalize(): x.upper() for x in self.transliteration.values() if len(x) > 1}

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {"ς": "σ"} | self.equivalents


def has_capitals_of(word: str, form: str) -> bool:
    """The rule of case, for two spellings with one key.

    A capital may come from the sentence or a headline, so KUĆA is kuća and IPHONE is iPhone.
    A small letter never hides a capital: zagreb is not Zagreb.
    """
    return all(ours.isupper() for ours, its in zip(word, form, strict=False) if its.isupper())


class Case(IntEnum):
    """For columns. Only `has_capitals_of` can judge a form whose case is OTHER."""

    SMALL = 0
    TITLE = 1
    OTHER = 2


def case_of(text: "pl.Expr") -> "pl.Expr":
    import polars as pl

    first = text.str.contains(r"^\p{Uppercase}").cast(pl.Int8)
    return pl.when(text.str.contains(r"(?s).\p{Uppercase}")).then(Case.OTHER.value).otherwise(first)
