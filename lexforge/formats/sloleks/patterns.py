"""Sloleks's official inflection patterns: their file, and which of them a table follows."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from lexforge.errors import LexforgeError
from lexforge.files.opening import decode_lines
from lexforge.formats.inputs import LexiconFormat, Member
from lexforge.lexicon import Paradigm, Row
from lexforge.lexicon.source import Source
from lexforge.lexicon.templates import PREFIXED, shared_prefix
from lexforge.tagsets import msd_table
from lexforge.tagsets.tagset import SLOVENE_MSD

# The code and the cells, which a spreadsheet may have put in quotes.
_PATTERN = re.compile(r'[\s"]*(\w[\w.+-]*)[ "]*[\t;,]\s*(?:"([^"]*~[^"]*)"|([^\t;]*~[^\t;]*))')
# Ggdstm: ~e|~ijo. The published file also has "Dr ~Ø", and Kbg~mi for Kbg-mi.
_CELL = re.compile(r"\s*([A-Z][a-z~-]*):?\s+(~[^\s|]+(?:\|~[^\s|]+)*)\s*")
_NO_ENDING = "Ø"

Cells = frozenset[tuple[str, str]]  # forms or endings, with their MSDs


def read(name: str, members: Sequence[Member], encoding: str) -> Source:
    """A source of paradigms alone, named by their codes: G1.2.d."""
    paradigms: dict[str, Paradigm] = {}
    for member in members:
        with member.open() as stream:
            lines = list(decode_lines(stream, member.name, encoding))
        for number, line in enumerate(lines, 1):
            place = f"{member.name}:{number}"
            if pattern := _PATTERN.match(line):
                if pattern[1] in paradigms:
                    raise LexforgeError(f"{place}: {pattern[1]} is listed twice.")
                paradigms |= _paradigms(pattern[1], _cells(pattern[2] or pattern[3], place))
            elif "~" in line or (paradigms and any(map(str.isalnum, line))):  # else a heading
                raise LexforgeError(
                    f"{place}: a line must begin with a code and then its cells, "
                    "such as Sm1.1.o and 'Somei: ~Ø, Somer: ~a'."
                )
    checksum = hashlib.sha256(repr(paradigms).encode()).hexdigest()
    return Source(name, LexiconFormat.PATTERNS.value, SLOVENE_MSD, checksum, [], paradigms)


class PatternCodes:
    """Finds the official pattern of a table, among paradigms that `read` has made."""

    def __init__(self, paradigms: Mapping[str, Paradigm], slovene: Mapping[str, str]) -> None:
        """`slovene` has the Slovene MSD for each of the paradigms' tags."""
        tables: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for name, paradigm in paradigms.items():
            code = name.rpartition(PREFIXED)[2]
            tables[code].update((row.form, slovene[row.tag]) for row in paradigm.endings)
        self._codes: dict[Cells, list[tuple[str, str]]] = defaultdict(list)
        for code, cells in tables.items():
            lead, endings = _cut(cells)
            self._codes[endings].append((lead, code))

    def __bool__(self) -> bool:
        return bool(self._codes)

    def of(self, rows: Iterable[Row], preferred: Sequence[str | None] = ()) -> str | None:
        """The pattern that gives exactly the standard forms of these rows, if there is one.

        Of several, the first that is `preferred`, else the one with the longest endings.
        """
        standard = (row for row in rows if row.generable)
        cells = {(row.form.removeprefix(_prefix(row.tag)), row.tag) for row in standard}
        root, endings = _cut(cells)
        alike = sorted(self._codes.get(endings, ()), key=lambda each: -len(each[0]))
        fitting = [code for lead, code in alike if root.endswith(lead)]
        return next((code for code in (*preferred, *fitting) if code in fitting), None)


def _cells(text: str, place: str) -> list[tuple[str, str]]:
    cells = []
    for part in text.split(","):
        if not (cell := _CELL.fullmatch(part)):
            raise LexforgeError(f"{place}: {part.strip()!r} is no cell, such as 'Somer: ~a'.")
        for ending in cell[2].split("|"):
            cells.append((ending[1:].replace(_NO_ENDING, ""), cell[1].replace("~", "-")))
    return cells


def _paradigms(code: str, cells: Sequence[tuple[str, str]]) -> dict[str, Paradigm]:
    """The file leaves out a cell's prefix, naj-. Such cells become a paradigm of their own."""
    table = msd_table("slv")
    english = {msd: table.to_english(msd) or "" for _, msd in cells}
    lemma_ending, _ = min(cells, key=lambda cell: table.citation_rank(english[cell[1]]))
    parts = defaultdict(list)
    for ending, msd in dict.fromkeys(cells):
        prefix = _prefix(msd)
        parts[prefix + PREFIXED + code if prefix else code].append(Row(ending, lemma_ending, msd))
    return {name: Paradigm(name, tuple(rows)) for name, rows in parts.items()}


@cache
def _prefix(msd: str) -> str:
    table = msd_table("slv")
    return table.prefix(table.to_english(msd) or "")


def _cut(cells: Collection[tuple[str, str]]) -> tuple[str, Cells]:
    lead = shared_prefix([form for form, _ in cells] or [""])
    return lead, frozenset((form[len(lead) :], msd) for form, msd in cells)
