"""What triage can say of a word."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    KNOWN = "known"
    COMPOUND = "compound"
    NEW = "new"
    NAME = "name"
    ACRONYM = "acronym"
    ABBREVIATION = "abbreviation"
    MISSING_FORM = "missing-form"
    BROKEN_ENTRY = "broken-entry"
    EXCLUDED = "excluded"
    DIACRITICS = "diacritics"
    YAT = "yat"
    TYPO = "typo"
    FOREIGN = "foreign"
    DEBRIS = "debris"


NOISE = frozenset({Kind.DIACRITICS, Kind.YAT, Kind.TYPO, Kind.FOREIGN, Kind.DEBRIS})


class Diagnosis(NamedTuple):
    kind: Kind
    reason: str
    suggestion: str | None = None  # the right spelling, or the lemma that is concerned


Diagnoses = dict[str, Diagnosis]
