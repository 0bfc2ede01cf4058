"""The review queue, and the leases that keep reviewers apart.

An item is known by its word, so it stays the same item when a round ranks it again.
"""

import json
from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import compress
from typing import Any, NamedTuple

import sqlalchemy as sa

from lexforge.lexicon import Lexicon
from lexforge.store import decisions, samples, schema

items = sa.Table(
    "items",
    schema.metadata,
    sa.Column("word", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("tokens", sa.BigInteger, nullable=False),
    sa.Column("probability", sa.Float, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("first_reviewer", sa.Text, index=True),  # set while a second opinion is wanted
    sa.Column("first_round", sa.Integer, nullable=False),
    sa.Column("last_round", sa.Integer, nullable=False, index=True),
    sa.Column("forms", schema.JsonText, nullable=False),
    sa.Column("examples", schema.JsonText, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("suggestion", sa.Text, nullable=False),
    sa.Column("prediction", schema.JsonText, nullable=False),
    sa.Index("ix_items_order", "state", sa.desc("tokens"), "word", "kind"),
)

leases = sa.Table(
    "leases",
    schema.metadata,
    sa.Column("reviewer", sa.Text, primary_key=True),
    sa.Column("word", sa.Text, nullable=False, unique=True),
    sa.Column("expires_at", sa.DateTime, nullable=False),
)


class ItemState(StrEnum):
    OPEN = "open"
    KNOWN = "known"  # the lexicon has learnt the word some other way
    FLAGGED = "flagged"
    DONE = "done"


class ExampleLine(NamedTuple):
    """A concordance line."""

    left: str
    word: str
    right: str


class Item(NamedTuple):
    """Unknown forms that seem to be one lexeme. `word` is the commonest of them."""

    word: str
    kind: str
    tokens: int
    forms: tuple[tuple[str, int], ...]
    examples: tuple[ExampleLine, ...] = ()
    reason: str = ""  # why triage gave it this kind
    suggestion: str = ""  # the known word or lemma that triage points to
    probability: float = 0  # of the best candidate
    prediction: str = ""  # the ranker's JSON; empty for noise and repairs

    def is_known_to(self, lexicon: Lexicon, form: str = "") -> bool:
        """Whether the lexicon has learnt the word, or another of the item's forms.

        A name that a common word hides is known only once it has an entry with its capital,
        and a compound that is queued with its split, once it has an entry of its own.
        """
        if " + " in self.suggestion:
            return lexicon.lists(form or self.word)
        if self.kind == "name" and self.suggestion:
            return bool(lexicon.analyze(form or self.word, exact_case=True))
        return (form or self.word) in lexicon


_UNDECIDED = items.c.state.in_([ItemState.OPEN.value, ItemState.KNOWN.value])
_OPEN = items.c.state == ItemState.OPEN.value
# As the round of an item that a list asked for, this keeps rounds from dropping or renewing it.
_NO_ROUND = 2**31 - 1
_REQUESTED = items.c.last_round == _NO_ROUND
_RENEWABLE = _UNDECIDED & ~_REQUESTED
_FOREMOST = samples.ASKED, sa.select(items.c.word).where(_REQUESTED).correlate(None)
_WANTS_SECOND = items.c.first_reviewer > ""


def find(db: sa.Connection, word: str) -> Item | None:
    return next(iter(_load(db, 1, items.c.word == word)), None)


def by_words(db: sa.Connection, words: Collection[str]) -> list[Item]:
    return [x for some in schema.batches(words) for x in _load(db, None, items.c.word.in_(some))]


def forms_by_word(db: sa.Connection) -> dict[str, list[str]]:
    """The forms of each item that a round may renew."""
    rows = db.execute(sa.select(items.c.word, items.c.forms).where(_RENEWABLE))
    return {word: [form for form, _ in json.loads(forms)] for word, forms in rows}


def citing(db: sa.Connection, forms: Collection[str]) -> set[str]:
    """The words of the items whose candidates have one of these as a lemma or as evidence."""
    import polars as pl

    if not forms:
        return set()
    rows = db.execute(sa.select(items.c.word, items.c.prediction).where(_RENEWABLE)).all()
    quoted = [json.dumps(form, ensure_ascii=False) for form in forms]
    stored = pl.Series([row.prediction for row in rows], dtype=pl.String)
    return {row.word for row in compress(rows, stored.str.contains_any(quoted))}


def put_back(db: sa.Connection) -> set[str]:
    """The words of the items that are to stay only until the next round."""
    return set(db.scalars(sa.select(items.c.word).where(items.c.last_round == 0)))


def listed(
    db: sa.Connection,
    state: ItemState,
    kinds: Collection[str] | None = None,
    least_probability: float = 0,
    limit: int | None = None,
    after: Item | None = None,
) -> list[Item]:
    """Items in this state, those that cover most tokens first. `after` ended the last page."""
    tokens, word = items.c.tokens, items.c.word
    return _load(
        db,
        limit,
        (tokens <= after.tokens) & ((tokens < after.tokens) | (word > after.word))
        if after
        else sa.true(),
        items.c.state == state.value,
        items.c.probability >= least_probability,
        sa.true() if kinds is None else items.c.kind.in_(kinds),
    )


def next_free(db: sa.Connection, reviewer: str, kinds: Collection[str]) -> tuple[Item, bool] | None:
    """The item for this reviewer, and whether it is for a second opinion.

    That is the item they hold, else the best that nobody holds and that they have not skipped:
    second opinions first, then the cards of a sample, then those from lists.
    """
    held = db.scalar(sa.select(leases.c.word).where(leases.c.reviewer == reviewer))
    unseen = ~decisions.seconded_by(items.c.word, reviewer)
    first = _OPEN & unseen
    second = _WANTS_SECOND & (items.c.first_reviewer != reviewer)
    of_kind = items.c.kind.in_(kinds)
    for wanted in (first, second) if held else ():
        if found := _load(db, 1, items.c.word == held, wanted, of_kind):
            return found[0], wanted is second
    taken = sa.select(leases.c.word).where(leases.c.expires_at > schema.now())
    free = items.c.word.not_in(taken) & ~decisions.skipped(items.c.word, reviewer)
    for wanted in (second, *(_open_among(words) & unseen for words in _FOREMOST), first):
        if found := _load(db, 1, free, wanted, of_kind):
            return found[0], wanted is second
    return None


def open_among(db: sa.Connection, words: sa.Select[str]) -> set[str]:
    return set(db.scalars(sa.select(items.c.word).where(_open_among(words))))


def count_by_kind(db: sa.Connection, state: ItemState) -> dict[str, int]:
    query = sa.select(items.c.kind, sa.func.count()).where(items.c.state == state.value)
    return dict(db.execute(query.group_by(items.c.kind)).all())


def count_second_opinions(db: sa.Connection) -> int:
    return db.scalar(sa.select(sa.func.count()).where(_WANTS_SECOND)) or 0


def count_sampled(db: sa.Connection) -> int:
    """How many cards of a sample are waiting."""
    return db.scalar(sa.select(sa.func.count()).where(_open_among(samples.ASKED))) or 0


def count_new(db: sa.Connection, round_number: int) -> int:
    query = sa.select(sa.func.count()).where(items.c.first_round == round_number)
    return db.scalar(query) or 0


def refill(db: sa.Connection, new: Sequence[Item], round_number: int) -> None:
    """Add items, or renew undecided ones. Decided and requested items stay as they are."""
    these = items.c.word.in_([item.word for item in new])
    first_rounds = dict(db.execute(sa.select(items.c.word, items.c.first_round).where(these)).all())
    db.execute(sa.delete(items).where(these, _RENEWABLE))
    decided = set(db.scalars(sa.select(items.c.word).where(these)))
    rows = (
        _row(item, first_rounds.get(item.word, round_number), round_number)
        for item in new
        if item.word not in decided
    )
    schema.insert_many(db, items, rows)


def request(db: sa.Connection, item: Item) -> bool:
    """Queue an item from a list, in place of a round's. False if it is there, or is decided."""
    this = items.c.word == item.word
    first_round = db.scalar(sa.select(items.c.first_round).where(this)) or _NO_ROUND
    db.execute(sa.delete(items).where(this, _RENEWABLE))
    if is_new := find(db, item.word) is None:
        schema.insert_many(db, items, [_row(item, first_round, _NO_ROUND)])
    return is_new


def withdraw_request(db: sa.Connection, word: str) -> None:
    """An item that a round had found too stays, until the next round."""
    this = (items.c.word == word) & _REQUESTED
    db.execute(sa.delete(items).where(this, items.c.first_round == _NO_ROUND))
    db.execute(sa.update(items).where(this).values(last_round=0))


def requested(db: sa.Connection, kinds: Collection[str]) -> list[Item]:
    return _load(db, None, _OPEN, _REQUESTED, items.c.kind.in_(kinds))


def disown(db: sa.Connection, round_number: int) -> bool:
    """Mark as old what a killed attempt at this round has queued. True if there was any."""
    attempted = sa.update(items).where(items.c.last_round == round_number)
    return db.execute(attempted.values(last_round=round_number - 1)).rowcount > 0


def drop_older(db: sa.Connection, round_number: int, words: Collection[str] | None = None) -> None:
    """Delete the undecided items that this round did not renew: all, or those of these words."""
    older = sa.delete(items).where(_UNDECIDED, items.c.last_round < round_number)
    if words is None:
        db.execute(older)
    for some in schema.batches(words or ()):
        db.execute(older.where(items.c.word.in_(some)))


def ensure(db: sa.Connection, item: Item) -> None:
    """Put back an item that a round dropped while a reviewer was looking at it."""
    if find(db, item.word) is None:
        schema.insert_many(db, items, [_row(item, 0, 0)])


def set_state(
    db: sa.Connection, word: str, state: ItemState, first_reviewer: str | None = None
) -> None:
    values = {"state": state.value, "first_reviewer": first_reviewer}
    db.execute(sa.update(items).where(items.c.word == word).values(values))


def mark_known(db: sa.Connection, words: Collection[str]) -> None:
    for some in schema.batches(words):
        these = sa.update(items).where(_OPEN, items.c.word.in_(some))
        db.execute(these.values(state=ItemState.KNOWN.value))


def reopen_known(db: sa.Connection) -> None:
    """After the lexicon has lost a lexeme, any of these may be unknown again."""
    known = items.c.state == ItemState.KNOWN.value
    db.execute(sa.update(items).where(known).values(state=ItemState.OPEN.value))


def lease(db: sa.Connection, reviewer: str, word: str, until: datetime) -> None:
    """Let a reviewer hold this item, and no other."""
    db.execute(sa.delete(leases).where((leases.c.reviewer == reviewer) | (leases.c.word == word)))
    db.execute(sa.insert(leases).values(reviewer=reviewer, word=word, expires_at=until))


def release(db: sa.Connection, reviewer: str, word: str | None = None) -> None:
    """End the reviewer's lease, if it is on this word, or on any."""
    on_word = sa.true() if word is None else leases.c.word == word
    db.execute(sa.delete(leases).where(leases.c.reviewer == reviewer, on_word))


def holders(db: sa.Connection) -> dict[str, str]:
    """Who is looking at which word now."""
    query = sa.select(*leases.c["word", "reviewer"]).where(leases.c.expires_at > schema.now())
    return dict(db.execute(query).all())


def _open_among(words: sa.Select[str]) -> sa.ColumnElement[bool]:
    """The words are few. With the index of states, SQLite would read the whole queue for them."""
    return items.c.word.in_(words) & (items.c.state.concat("") == ItemState.OPEN.value)


def _load(db: sa.Connection, limit: int | None, *conditions: sa.ColumnElement[bool]) -> list[Item]:
    query = sa.select(*items.c[Item._fields]).where(*conditions)
    rows = db.execute(query.order_by(items.c.tokens.desc(), items.c.word).limit(limit))
    return [
        Item(*row)._replace(
            forms=tuple(map(tuple, json.loads(row.forms))),
            examples=tuple(map(ExampleLine._make, json.loads(row.examples))),
        )
        for row in rows
    ]


def _row(item: Item, first_round: int, last_round: int) -> list[Any]:
    values = item._asdict() | {
        "forms": json.dumps(item.forms, ensure_ascii=False),
        "examples": json.dumps(item.examples, ensure_ascii=False),
        "state": ItemState.OPEN.value,
        "first_round": first_round,
        "last_round": last_round,
    }
    return [values.get(column.name) for column in items.columns]
