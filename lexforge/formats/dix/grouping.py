"""Gathering the entries of a dix into lexemes, which the format does not mark."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import apertium_dix
from lexforge.lexicon import Entry, Lexeme, Lexicon, Paradigm, Row
from lexforge.lexicon.model import commonest_word_class
from lexforge.lexicon.tables import inherent_tags

# A comment such as c="lexeme 2" says which entries of a lemma belong together.
LEXEME_MARK = "lexeme "

# These keep the work linear in a file that has one lemma on every line.
_MAX_NAMESAKES = 20
_MAX_ENTRIES = 300


class Cells(NamedTuple):
    """The part of an inflection table that an entry fills."""

    word_class: str
    tags: frozenset[str]
    genders: frozenset[str]  # of a noun: the tags before its number, such as <np><ant><f>
    has_lemma: bool  # among its forms. A comparative has not, and is no word on its own

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Cells":
        # A noun's paradigm may hold more rows of its possessive adjective than of its own.
        own = [row for row in rows if row.lemma == rows[0].lemma]
        cited = [row for row in own if row.form == row.lemma]
        word_class = commonest_word_class([row.tag for row in cited or own])
        tags = frozenset(row.tag for row in rows)
        genders = frozenset(inherent_tags(tag, word_class) for tag in tags) - {""}
        return cls(word_class, tags, genders, bool(cited))


@dataclass(slots=True)
class EntryGroup:
    """The entries of one lexeme, in the lexicon and in the file."""

    lemma: str
    exclusion: str
    entries: list[Entry]
    first: Cells
    tags: frozenset[str]  # of all its entries
    sources: list[apertium_dix.Entry]

    def lexeme(self) -> Lexeme:
        return Lexeme(self.lemma, self.first.word_class, tuple(self.entries), 0, self.exclusion)


class EntryGrouper:
    """Entries of one lemma and word class are one lexeme if they fill different cells.

    That joins an adjective's degrees and a verb's transitivities. It parts repeated entries and
    homonyms: "pas" is a dog, a belt and a pass.
    """

    def __init__(self, paradigms: Mapping[str, Paradigm]) -> None:
        self.groups: list[EntryGroup] = []
        self._lexicon = Lexicon([], paradigms)
        self._namesakes: dict[tuple[str, str, str], list[EntryGroup]] = defaultdict(list)
        self._cells: dict[tuple[object, ...], Cells] = {}

    def add(self, entry: Entry, label: str, source: apertium_dix.Entry) -> bool:
        """Put an entry into its lexeme. False if it has no forms."""
        cells = self._cells_of(entry)
        if not cells.tags:
            return False
        lemma = label or self._produced_lemma(entry)
        marked = source.comment.startswith(LEXEME_MARK)
        kind = source.comment if marked else cells.word_class
        namesakes = self._namesakes[lemma, kind, source.exclusion]
        group = None
        if namesakes:
            group = namesakes[0] if marked else _group_for(entry, cells, namesakes)
        if group is None:
            group = EntryGroup(lemma, source.exclusion, [entry], cells, cells.tags, [source])
            namesakes.append(group)
            self.groups.append(group)
        else:
            group.entries.append(entry)
            group.sources.append(source)
            group.tags = _union(group.tags, cells.tags)
        return True

    def _cells_of(self, entry: Entry) -> Cells:
        stem, lemma_stem, paradigm, middle, analysable, generable = entry
        middle_shape = tuple(map(_shape, middle)) if middle else ()
        shape = (stem == lemma_stem, paradigm, middle_shape, analysable, generable)
        if (cells := self._cells.get(shape)) is None:
            is_bare = entry == Entry(stem, stem, paradigm)  # so the endings tell all
            rows = self._lexicon.paradigm(paradigm).endings if is_bare else self._rows(entry)
            cells = self._cells[shape] = Cells.of(rows)
        return cells

    def _produced_lemma(self, entry: Entry) -> str:
        stem = self._lexicon.entry_stems(entry)[0]
        rows = stem.join(self._lexicon.paradigm(entry.paradigm).endings[:1]) or self._rows(entry)
        return rows[0].headword()

    def _rows(self, entry: Entry) -> list[Row]:
        return self._lexicon.inflect(Lexeme("", "", (entry,)))


def _shape(part: Row | str) -> object:
    """What a piece of a middle does to the cells."""
    return part if isinstance(part, str) else (part.tag, part.form == part.lemma)


# Thousands of adjectives have the same few sets of tags.
@lru_cache(maxsize=10_000)
def _union(some: frozenset[str], others: frozenset[str]) -> frozenset[str]:
    return some | others


@lru_cache(maxsize=10_000)
def _complementary(some: frozenset[str], others: frozenset[str]) -> bool:
    # A few cells may be in both: a reflexive verb has the transitive's passive participle.
    return 2 * len(some & others) < min(len(some), len(others))


def _group_for(entry: Entry, cells: Cells, namesakes: list[EntryGroup]) -> EntryGroup | None:
    """The lexeme that an entry continues: one with its stem if there is a choice, else the last."""
    nearest = [
        group
        for group in namesakes[:-_MAX_NAMESAKES:-1]
        if group.first.genders == cells.genders and len(group.entries) < _MAX_ENTRIES
    ]
    candidates = [group for group in nearest if _complementary(group.tags, cells.tags)]
    if not (candidates or cells.has_lemma or any(entry in group.entries for group in nearest)):
        candidates = nearest  # a second comparative
    same_stem = (x for x in candidates if x.entries[0].lemma_stem == entry.lemma_stem)
    return next(same_stem, candidates[0] if candidates else None)
