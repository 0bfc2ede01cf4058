"""Stored lexemes as an import sees them: with who lists each, and what was done to it here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.store import lexemes, schema
from lexforge.store.lexemes import NOT_WITHDRAWN, Origin, State

ANALYSE, GENERATE = "analyse", "generate"

# A form, its lemma, its tag, and a direction in which it works.
Use = tuple[str, ...]

_lexeme = schema.lexemes.c


class Held(NamedTuple):
    lexeme: Lexeme
    source_id: int | None
    origin: str
    state: str
    lineage: int | None
    variety: str
    has_details: bool

    @property
    def id(self) -> int:
        return self.lexeme.id

    @property
    def is_ours(self) -> bool:
        """Whether it was made here, even if a source has taken it since."""
        return self.origin != Origin.IMPORTED

    @property
    def was_struck_out(self) -> bool:
        """Whether a source had it, and it is retired."""
        return self.state == State.RETIRED and (not self.is_ours or self.source_id is not None)


def held(db: sa.Connection, *conditions: lexemes.Condition) -> list[Held]:
    has_details = sa.exists().where(schema.details.c.lexeme_id == _lexeme.id)
    query = sa.select(*_lexeme[Held._fields[1:-1]], has_details).where(*conditions)
    facts = db.execute(query.order_by(_lexeme.id)).all()
    found = lexemes.load(db, *conditions)
    return [Held._make((lexeme, *row)) for lexeme, row in zip(found, facts, strict=True)]


def namesakes(db: sa.Connection, lemmas: Collection[str]) -> dict[str, list[Held]]:
    """The lexemes with these lemmas, by lemma, but for those that their source has dropped."""
    found = defaultdict(list)
    for batch in schema.batches(lemmas):
        for each in held(db, _lexeme.lemma.in_(batch), NOT_WITHDRAWN):
            found[each.lexeme.lemma].append(each)
    return found


def uses(lexicon: Lexicon, some: Iterable[Lexeme]) -> set[Use]:
    """What lexemes can do: each of their rows, once for each direction in which it works."""
    rows = [row for lexeme in some for row in lexicon.inflect(lexeme)]
    return {(*row[:3], ANALYSE) for row in rows if row.analysable} | {
        (*row[:3], GENERATE) for row in rows if row.generable
    }
