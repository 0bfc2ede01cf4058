"""Apertium, MULTEXT-East, UD and UniMorph tags. The mappings are the files in data/."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol

from lexforge.errors import LexforgeError
from lexforge.languages import Language
from lexforge.lexicon import Lexicon
from lexforge.tagsets.msd import common_table, msd_table
from lexforge.tagsets.notations import detect_notation, invalid_tags
from lexforge.tagsets.rules import Rules, read_rules, table_rules
from lexforge.tagsets.tagset import APERTIUM, MSD, SLOVENE_MSD, Reading, Tagset

__all__ = [
    "Reading",
    "Readings",
    "Tagset",
    "detect_notation",
    "find_tagset",
    "invalid_tags",
    "msd_table",
    "tagset_of",
]

SOURCE = "source"
_WORDS_REMEMBERED = 500_000


class TaggedLexicon(Protocol):
    """What a tagset needs of a project."""

    @property
    def language(self) -> Language: ...

    @property
    def tagset(self) -> str: ...

    def lexicon(self) -> Lexicon: ...


def find_tagset(
    notation: str, language: Language, mapping: Path | None = None, *, output: str | None = None
) -> Tagset:
    """The tagset of a lexicon in this notation and language, with the user's `mapping` first.

    `output` is "msd", "msd-sl" or "source". Left out, it is English MSDs where the tags can be
    mapped, and the lexicon's own tags elsewhere.
    """
    name = "slv" if notation == SLOVENE_MSD else language.multext_east
    is_mapped = notation == APERTIUM and bool(name) and output != SOURCE
    has_msds = notation in (MSD, SLOVENE_MSD)
    msds = msd_table(name) if name and (has_msds or is_mapped) else None
    own = read_rules(mapping, msds) if mapping else Rules()
    has_msds |= is_mapped and any(rule.msd for rule in table_rules(name).rules + own.rules)
    possible = [SOURCE, *[MSD] * has_msds, *[SLOVENE_MSD] * (has_msds and name == "slv")]
    output = output or (MSD if has_msds else SOURCE)
    if output not in possible:
        raise LexforgeError(
            f"The tags of this {language.code} lexicon cannot be written as {output!r}. "
            f"Give --tags one of: {', '.join(possible)}."
        )
    output = notation if output == SOURCE else output
    return _tagset(notation, output, name, language.code, own)


def tagset_of(project: TaggedLexicon, mapping: Path | None = None) -> Tagset:
    """The tagset of a project's lexicon. See `find_tagset`."""
    return find_tagset(project.tagset, project.language, mapping)


class Readings:
    """Looks up the lemmas and MSDs of words in a project's lexicon, as it is when this is made."""

    def __init__(self, project: TaggedLexicon, tagset: Tagset | None = None) -> None:
        self.lexicon = project.lexicon()
        self.tagset = tagset or tagset_of(project)
        self._remembered = lru_cache(_WORDS_REMEMBERED)(self._look_up)

    def __call__(self, word: str) -> tuple[Reading, ...]:
        """The distinct readings, sorted; none if the word is unknown. Capitals may be lowered."""
        return self._remembered(word)

    def _look_up(self, word: str) -> tuple[Reading, ...]:
        found = set()
        for analysis in self.lexicon.analyze(word):
            found.update(self.tagset.readings_of(analysis, self.lexicon))
        return tuple(sorted(found))


@cache
def _tagset(source: str, output: str, name: str, language: str, own: Rules) -> Tagset:
    rules = table_rules(name) if name and output in (MSD, SLOVENE_MSD) else Rules()
    if source != APERTIUM:
        rules = Rules(universal=rules.universal)
    msds = msd_table(name) if name else None
    return Tagset(source, output, msds, common_table(language), own.overriding(rules))
