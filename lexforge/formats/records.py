"""What the readers of full-form lexicons have in common."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

from lexforge.lexicon.details import FREQUENCY, NORM, Facts, encode_details
from lexforge.lexicon.induction import Cell, Table

_NONSTANDARD = re.compile(r"(?i)\*|(non|ne|sub)[- ]?standard")


class Record(NamedTuple):
    """A lexeme as a reader found it."""

    table: Table
    details: bytes | None


@dataclass
class Remarks:
    """What a reader has to tell the user."""

    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def skip(self, reason: str, place: str, count: int = 1) -> None:
        """Count what cannot be used, and say where the first of its kind is."""
        if reason not in self.skipped:
            self.warnings.append(f"{place}: the first of the {reason}.")
        self.skipped[reason] += count


def make_record(
    lemma: str,
    forms: Sequence[str],
    tags: Sequence[str],
    facts: Facts,
    columns: Mapping[str, Sequence[Any]],
) -> Record:
    """A record from a lexeme's rows, its own facts, and a column for each fact about the rows."""
    cells: list[Cell] = list(zip(forms, tags, repeat(True), repeat(True)))
    nonstandard: list[Cell] = []
    if _NONSTANDARD.match(facts.get(NORM) or ""):  # said of the lemma, and so of all its forms
        cells, nonstandard = [], [(*cell[:3], False) for cell in cells]
    elif any(norms := columns.get(NORM, ())):
        marks = [bool(norm and _NONSTANDARD.match(norm)) for norm in norms]
        marked = [cell for cell, mark in zip(cells, marks, strict=True) if mark]
        cells = [cell for cell, mark in zip(cells, marks, strict=True) if not mark]
        nonstandard = [(*cell[:3], False) for cell in marked if cell not in cells]
    counts = columns.get(FREQUENCY, ())
    frequency = sum([count for count in counts if type(count) in (int, float)])
    details = encode_details(facts, forms, tags, columns) if facts or columns else None
    return Record(Table(lemma, cells, nonstandard, frequency), details)
