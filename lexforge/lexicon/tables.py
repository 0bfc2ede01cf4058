"""A lexeme's table of cells, and where tables differ."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.initials import split_initial
from lexforge.lexicon.model import Lexeme, Row

_PATTERNS = tomllib.loads(Path(__file__).with_name("tags.toml").read_text("utf-8"))
_OPTIONAL = re.compile("|".join(_PATTERNS["optional"].values()))
_is_auxiliary = lru_cache(100_000)(re.compile("|".join(_PATTERNS["auxiliary"].values())).search)


class Cell(NamedTuple):
    form: str
    tag: str


class Difference(NamedTuple):
    """A tag, and each lexeme's forms for it. A lexeme that lacks the tag has none."""

    tag: str
    forms: tuple[tuple[str, ...], ...]


@lru_cache(maxsize=100_000)
def is_optional(tag: str) -> bool:
    """Whether a lexeme is the same word without this row, as "brz" is without "najbrži"."""
    return bool(_OPTIONAL.search(tag))


@lru_cache(maxsize=100_000)
def inherent_tags(tag: str, word_class: str) -> str:
    """The part of a tag that all rows of such a lexeme share, as a noun's do its gender."""
    found = re.search(_PATTERNS["inherent"].get(word_class, ""), tag)
    return found[0] if found else ""


def table_of(lexeme: Lexeme, lexicon: Lexicon) -> list[Cell]:
    """A lexeme's standard forms, and their mutations. The lexicon need only have paradigms.

    Those are the rows that it both generates and analyses, or, if it has none, all its rows.
    A row that would pass for the lexeme's but has another lemma is left out: the adverb "brzo" in
    the paradigm of "brz". A possessive stays, because its tag says what it is.
    """
    initial, rest = split_initial(lexeme, lexicon)
    rows = _standard(lexicon.inflect(rest))
    if initial:
        starts = lexicon.paradigm(initial.paradigm).endings
        rows = [row for start in starts for row in Row(start.form, start.lemma).join(rows)]
    if any(row.lemma == lexeme.lemma for row in rows):
        rows = [row for row in rows if row.lemma == lexeme.lemma or is_optional(row.tag)]
    return list(dict.fromkeys(Cell(row.form, row.tag) for row in rows))


def variants_of(lexeme: Lexeme, lexicon: Lexicon) -> list[Cell]:
    """The single words that a lexeme analyses and does not generate."""
    rows = (row for row in lexicon.inflect(lexeme) if not row.generable and " " not in row.form)
    return [
        Cell(row.form, row.tag)
        for row in rows
        if row.lemma == lexeme.lemma and not _is_auxiliary(row.tag)
    ]


def differences(lexemes: Sequence[Lexeme], lexicon: Lexicon, limit: int = 6) -> list[Difference]:
    """A few cells in which the lexemes differ: first those that part the most of them."""
    cells: dict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in lexemes])
    for position, lexeme in enumerate(lexemes):
        for form, tag in table_of(lexeme, lexicon):
            cells[tag][position].append(form)
    # Syncretic cells repeat one contrast, so each contrast is shown under its first tag.
    contrasts: dict[tuple[tuple[str, ...], ...], str] = {}
    for tag in sorted(cells, key=is_optional):
        forms = tuple(tuple(sorted(each)) for each in cells[tag])
        if len(set(forms)) > 1:
            contrasts.setdefault(forms, tag)

    chosen: list[Difference] = []

    def usefulness(forms: tuple[tuple[str, ...], ...]) -> tuple[int, int]:
        told_apart = set(zip(forms, *(each.forms for each in chosen), strict=True))
        return len(told_apart), len(set(filter(None, forms)))

    while contrasts and len(chosen) < limit:
        best = max(contrasts, key=usefulness)
        chosen.append(Difference(contrasts.pop(best), best))
    return chosen


def generates_its_lemma(lexeme: Lexeme, lexicon: Lexicon) -> bool:
    """Whether the lemma is a form of the lexeme, and is analysed as itself."""
    return any(row.form == lexeme.lemma == row.headword() for row in lexicon.inflect(lexeme))


def _standard(rows: list[Row]) -> list[Row]:
    rows = [row for row in rows if not _is_auxiliary(row.tag)] or rows
    # A dix may write a form once for each direction, to mark it for the post-generator.
    written = {row[:3] for row in rows if not row.analysable}
    return [x for x in rows if x.analysable and (x.generable or x[:3] in written)] or rows
