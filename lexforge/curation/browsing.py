"""Finding lexemes, with where each came from and what was done to it."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import NamedTuple

from lexforge.lexicon import Lexeme
from lexforge.lexicon.details import Details
from lexforge.lexicon.edits import paradigm_names
from lexforge.project import Project
from lexforge.store import decisions, lexemes, lineages
from lexforge.store.decisions import Decision


class History(NamedTuple):
    provenance: lexemes.Provenance
    details: Details
    decisions: list[Decision]


def search(project: Project, text: str, limit: int) -> list[Lexeme]:
    """Lexemes by lemma, form, paradigm or the start of a lemma, in that order.

    Retired and excluded ones are found by their whole lemma, unless another has replaced them.
    """
    lexicon, name = project.lexicon(), text.strip()
    word = project.language.spell(name)
    small = lexicon.spelling.lower(word)
    spellings = list(dict.fromkeys([word, small, small.capitalize(), small.title()]))
    with project.store.reading() as db:
        unused = lexemes.by_lemmas(db, spellings, ~lexemes.IN_USE)
        out_of_use = [each for each in unused if lineages.latest(db, each.id) == each.id]
    matches = chain(
        lexicon.lookup(word),
        lexicon.lookup_any_case(word),
        out_of_use,
        (reading.lexeme for spelling in spellings for reading in lexicon.analyze(spelling)),
        islice((each for each in lexicon.lexemes if name in paradigm_names(each)), limit)
        if name in lexicon.paradigms
        else (),
        islice((each for each in lexicon.lexemes if each.lemma.startswith(word)), limit),
    )
    return list(dict.fromkeys(filter(None, matches)))[:limit]


def as_it_is_now(project: Project, lexeme: Lexeme) -> Lexeme:
    """The lexeme, or the one that edits and imports have put in its place."""
    with project.store.reading() as db:
        return lexemes.by_ids(db, [lineages.latest(db, lexeme.id)])[0]


def active_ids(project: Project, some: Iterable[Lexeme]) -> set[int]:
    with project.store.reading() as db:
        return set(lexemes.active_among(db, (each.id for each in some)))


def history_of(project: Project, lexeme: Lexeme) -> History:
    """The decisions are also those on the lexemes that this one replaced."""
    with project.store.reading() as db:
        return History(
            lexemes.provenance(db, lexeme.id),
            lexemes.details_of(db, lexeme.id),
            decisions.load(
                db, decisions.on_lexeme(*lineages.ids(db, lineages.relatives(lexeme.id)))
            ),
        )
