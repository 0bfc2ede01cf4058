"""Changing the lexicon by hand: new tables, missing forms, broken entries, retirement."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from lexforge.curation.adding import checked_lemma, describe
from lexforge.curation.cards import Card
from lexforge.curation.verdicts import Verdict, already_decided, in_force, record, verdicts_on
from lexforge.discovery.kinds import Kind
from lexforge.errors import LexforgeError
from lexforge.lexicon import Entry, Lexeme, Lexicon, Paradigm, Row
from lexforge.lexicon.analyser import MAX_WORD_LENGTH
from lexforge.lexicon.faults import find_broken, repaired
from lexforge.lexicon.induction import induce_lexeme
from lexforge.project import Project
from lexforge.store import Connection, decisions, lexemes, paradigms, queue
from lexforge.store.decisions import Action, Decision, Manner, Stage
from lexforge.store.lexemes import State
from lexforge.store.queue import Item

GAP_KINDS = frozenset({Kind.MISSING_FORM, Kind.BROKEN_ENTRY})

# The standard forms of each tag, as a linguist typed them.
Table = Mapping[str, Sequence[str]]


class _Draft(NamedTuple):
    """A lexeme that is not stored yet, and the new paradigms that it needs."""

    lexeme: Lexeme
    paradigms: Sequence[Paradigm] = ()


class Start(NamedTuple):
    """A table to edit. Saving it adds a lexeme, or changes the one that it is `replacing`."""

    lexeme: Lexeme
    replacing: Lexeme | None = None


def flagged_items(project: Project, limit: int) -> list[tuple[Item, str]]:
    """The flagged items whose word is still unknown, each with who flagged it and why."""
    lexicon = project.lexicon()
    with project.store.reading() as db:
        items = (
            each for each in queue.listed(db, queue.ItemState.FLAGGED) if each.word not in lexicon
        )
        flags = decisions.load(db, decisions.having(action=Action.FLAG), decisions.VERDICT)
    reasons = {flag.word: f"{flag.reviewer}: {flag.detail}" for flag in flags}
    return [(item, reasons[item.word]) for item in islice(items, limit)]


def starts_for(lexeme: Lexeme, project: Project) -> list[Start]:
    """Ways to begin changing a stored lexeme: mended, if it is broken, and as it is."""
    lexicon = Lexicon([lexeme], project.lexicon().paradigms)
    is_broken = any(find_broken(lexicon, project.language.yat))
    mended = repaired(lexeme, lexicon) if is_broken else None
    return [Start(each, lexeme) for each in (mended, lexeme) if each]


def starts_for_card(card: Card, project: Project) -> list[Start]:
    """Ways to resolve an item: with a new lexeme, or by changing one that is concerned."""
    lookup = card.lexicon.lookup
    suspects = lookup(card.item.suggestion) if card.item.kind in GAP_KINDS else []
    proposed = []
    for lexeme in (candidate.lexeme for candidate in card.candidates):
        namesakes = [each for each in lookup(lexeme.lemma) if each.word_class == lexeme.word_class]
        proposed += [Start(lexeme), *(Start(lexeme, old) for old in namesakes)]
        suspects = [*suspects, *namesakes]
    changes = [start for each in dict.fromkeys(suspects) for start in starts_for(each, project)]
    return [*proposed, *changes]


def save_table(
    project: Project,
    reviewer: str,
    start: Start,
    *,
    lemma: str | None = None,
    table: Table | None = None,
    item: Item | None = None,
) -> Decision:
    """Store a lexeme with exactly this table, and close the item that led to it.

    If no known paradigm gives the table, a new one is stored too. `lemma` and `table` default to
    those of the start.
    """
    draft = _edited(project, start, lemma, table)
    if draft.lexeme == start.replacing:
        raise LexforgeError(f"That is the table that {draft.lexeme.lemma} has. Edit it first.")
    action = Action.CHANGE if start.replacing else Action.ACCEPT
    verdict = Verdict(action, describe(draft.lexeme), draft.lexeme._replace(id=0))
    with project.store.writing() as db:
        for paradigm in draft.paradigms:
            if paradigms.by_names(db, [paradigm.name]):
                raise LexforgeError(f"Someone has just added {paradigm.name}. Save again.")
            paradigms.add(db, paradigm)
        return _record_edit(db, reviewer, verdict, item, start.replacing)


def dismiss(project: Project, reviewer: str, item: Item, reason: str) -> Decision:
    """Reject a flagged item, or a gap that is none."""
    with project.store.writing() as db:
        return _record_edit(db, reviewer, Verdict(Action.REJECT, reason), item, None)


def retire(project: Project, reviewer: str, lexeme: Lexeme) -> Decision:
    """Take a lexeme out of use. It stays in the store, with its history."""
    with project.store.writing() as db:
        return _record_edit(db, reviewer, Verdict(Action.RETIRE, describe(lexeme)), None, lexeme)


def _record_edit(
    db: Connection, reviewer: str, verdict: Verdict, item: Item | None, old: Lexeme | None
) -> Decision:
    if old and lexemes.provenance(db, old.id).state is not State.ACTIVE:
        raise LexforgeError(f"{describe(old)} has been changed meanwhile. Look it up again.")
    earlier = verdicts_on(db, item.word) if item else []
    if (binding := in_force(earlier)) and binding.action is not Action.FLAG:
        raise already_decided(binding)
    stage = Stage.FINAL if earlier else Stage.FIRST
    decision = Decision(reviewer, verdict.action, Manner.EDIT, stage)
    return record(db, decision, verdict, item, retiring=[old.id] if old else [])


def _edited(project: Project, start: Start, lemma: str | None, table: Table | None) -> _Draft:
    lexeme, lexicon = start.lexeme, project.lexicon()
    lemma = lexeme.lemma if lemma is None else checked_lemma(project.language.spell(lemma))
    rows = lexicon.inflect(lexeme)
    present = dict.fromkeys((row.form, row.tag) for row in rows if row.generable)
    wanted = present if table is None else dict.fromkeys(_typed_cells(project, table))
    if lemma == lexeme.lemma and wanted == present:
        return _Draft(lexeme)
    if lemma not in {form for form, _ in wanted}:
        raise LexforgeError(f"The lemma {lemma!r} must be one of the forms in its table.")

    new = [Row(form, lemma, tag) for form, tag in wanted]
    if lemma == lexeme.lemma and lexeme == start.replacing:
        added = [row for row in new if (row.form, row.tag) not in present]
        if present.keys() <= wanted.keys():  # the entries stay, and so do their lines in a dix
            extra = (Entry(row.form, lemma, "", (Row("", "", row.tag),)) for row in added)
            return _Draft(lexeme._replace(entries=(*lexeme.entries, *extra)))
        # Spellings that are only analysed are not in the table, so nobody has taken them out.
        new += [row._replace(lemma=lemma) for row in rows if not row.generable]
    return _Draft(*induce_lexeme(lemma, new, lexicon.paradigms))


def _typed_cells(project: Project, table: Table) -> Iterator[tuple[str, str]]:
    for tag, forms in table.items():
        for form in filter(None, (project.language.spell(each.strip()) for each in forms)):
            if not form.isprintable() or len(form) > MAX_WORD_LENGTH:
                raise LexforgeError(
                    f"{form[:40]!r} is no form: give 1 to {MAX_WORD_LENGTH} printable characters."
                )
            yield form, tag
