"""Changing the lexicon by hand: new tables, missing forms, broken entries, retirement."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from lexforge.curation.cards import Card
from lexforge.curation.drafting import checked_lemma
from lexforge.curation.edits import (
    Edit,
    name_forms,
    new_decision,
    reinflection,
    with_rows_changed,
)
from lexforge.curation.verdicts import Verdict, record
from lexforge.discovery.kinds import Kind
from lexforge.errors import LexforgeError
from lexforge.files.typed import checked_word, split_variants
from lexforge.formats.dix.preview import miniatures_of
from lexforge.lexicon import Lexeme, Lexicon, Row
from lexforge.lexicon.analyser import MAX_WORD_LENGTH
from lexforge.lexicon.edits import RowChanges, changed_rows
from lexforge.lexicon.faults import find_broken, repaired
from lexforge.lexicon.induction import induce_lexeme
from lexforge.lexicon.tables import Cell, table_of
from lexforge.project import Project
from lexforge.store import decisions, paradigms, queue
from lexforge.store.decisions import Action, Decision, Manner
from lexforge.store.queue import Item
from lexforge.store.records import Choice

GAP_KINDS = frozenset({Kind.MISSING_FORM, Kind.BROKEN_ENTRY})

# The standard forms of each tag, as a linguist typed them.
Table = Mapping[str, Sequence[str]]


class Start(NamedTuple):
    """A table to edit. Saving it adds a lexeme, or changes the one that it is `replacing`."""

    lexeme: Lexeme
    replacing: Lexeme | None = None


def flagged_items(project: Project, limit: int) -> list[tuple[Item, str]]:
    """The flagged items whose word is still unknown, each with who flagged it and why."""
    lexicon = project.lexicon()
    with project.store.reading() as db:
        items = (
            each
            for each in queue.listed(db, queue.ItemState.FLAGGED)
            if not each.is_known_to(lexicon)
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


def table_edit(
    project: Project, start: Start, lemma: str | None = None, table: Table | None = None
) -> Edit:
    """The edit after which `table_of` gives this table. Rows that it does not show stay.

    `lemma` and `table` default to those of the start.
    """
    lexeme, old = start
    edit = reinflection(project, old, lexeme) if old and old != lexeme else Edit(old, lexeme)
    assert edit.new
    lexicon = project.lexicon()
    lemma = lexeme.lemma if lemma is None else _spelled_like(project, lemma, lexeme.lemma)
    lemma = checked_lemma(lemma, lexeme.lemma)
    changes = RowChanges() if table is None else _table_changes(project, edit.new, lemma, table)
    if lemma == lexeme.lemma:
        return with_rows_changed(project, edit, changes)
    rows = changed_rows(lexicon.inflect(edit.new), *changes)
    renamed = (row._replace(lemma=lemma) if row.lemma == lexeme.lemma else row for row in rows)
    new, induced = induce_lexeme(lemma, renamed, lexicon.paradigms)
    return Edit(old, new, {each.name: each for each in induced})


def form_edit(project: Project, lexeme: Lexeme, tags: Mapping[str, Sequence[str]]) -> Edit:
    """The edit that gives a known lexeme forms that it lacks, each in the cells of its tags."""
    cells: list[Cell] = []
    for typed, own in tags.items():
        if not own:
            raise LexforgeError(f"Choose the cells in which {typed!r} belongs.")
        cells += (Cell(x, tag) for x in typed_forms(project, typed, lexeme.lemma) for tag in own)
    rows = _new_rows(lexeme, cells, project.lexicon())
    return with_rows_changed(project, Edit(lexeme, lexeme), RowChanges(added=rows))


def add_series(project: Project, reviewer: str, endings: Mapping[str, Sequence[Row]]) -> Decision:
    """Give paradigms, and so their lexemes, endings that they lack. Return the last decision."""
    miniatures = miniatures_of(project)
    for paradigm in endings:
        if miniatures and (users := miniatures.users_of(paradigm)):
            raise LexforgeError(
                f"{paradigm} is a part of other paradigms, such as {users[0]}, and they would "
                "change too. Add the endings in the dictionary itself."
            )
    with project.store.writing() as db:
        stored = paradigms.by_names(db, list(endings))
        decision = Decision(reviewer, Action.CHANGE, Manner.EDIT)
        for paradigm, rows in endings.items():
            if paradigm not in stored:
                raise LexforgeError(f"There is no paradigm {paradigm!r}.")
            new = tuple(x for x in dict.fromkeys(rows) if x not in stored[paradigm].endings)
            if not new:
                raise LexforgeError(f"{paradigm} has these endings already.")
            paradigms.extend(db, paradigm, new)
            named = name_forms(row._replace(form=f"-{row.form}") for row in new)
            verdict = Verdict(Action.CHANGE, f"{paradigm}: {len(new)} more endings, {named}")
            choice = Choice(added=new, paradigm=paradigm)
            decision = record(db, decision._replace(choice=choice), verdict, None)
        return decision


def dismiss(project: Project, reviewer: str, item: Item | None, reason: str) -> Decision:
    """Reject a flagged item, a gap that is none, or, with no item, a finding of the audit."""
    with project.store.writing() as db:
        decision = new_decision(db, reviewer, Action.REJECT, item)
        return record(db, decision, Verdict(Action.REJECT, reason), item)


def typed_forms(project: Project, text: str, lemma: str, known: Collection[str] = ()) -> list[str]:
    """The forms that a person means: two by "kvaka / kvaki", and none by a dash.

    Those that the lexeme has are `known`, and pass however odd they are.
    """
    if text in known:
        return [text]
    if not text.isprintable() or len(text) > MAX_WORD_LENGTH:
        raise LexforgeError(
            f"{text[:40]!r} is no form: give 1 to {MAX_WORD_LENGTH} printable characters."
        )
    signs = lemma + "".join(known)
    forms = (_spelled_like(project, each, lemma) for each in split_variants(text, lemma))
    return [form if form in known else checked_word(form, signs) for form in forms]


def _spelled_like(project: Project, typed: str, lemma: str) -> str:
    """In the language's spelling, but with the lemma's own signs, such as the ’ of з’ява."""
    spell = project.language.spell
    signs = {spell(x): x for x in lemma if not x.isalpha() and len(spell(x)) == 1}
    return spell(typed).translate(str.maketrans(signs))


def _table_changes(project: Project, lexeme: Lexeme, lemma: str, table: Table) -> RowChanges:
    lexicon = project.lexicon()
    shown = dict.fromkeys(table_of(lexeme, lexicon))
    known = {cell.form for cell in shown}
    wanted = dict.fromkeys(
        Cell(form, tag)
        for tag, texts in table.items()
        for text in texts
        for form in typed_forms(project, text, lemma, known)
    )
    gone = shown.keys() - wanted
    # A cell that is emptied takes its non-standard spellings with it.
    emptied = {cell.tag for cell in gone} - {cell.tag for cell in wanted}
    removed = (x for x in lexicon.inflect(lexeme) if (x.form, x.tag) in gone or x.tag in emptied)
    added = _new_rows(lexeme, [cell for cell in wanted if cell not in shown], lexicon)
    return RowChanges(tuple(removed), added)


def _new_rows(lexeme: Lexeme, cells: Sequence[Cell], lexicon: Lexicon) -> tuple[Row, ...]:
    """Each form has the lemma of its cell: profesorovoga that of the possessive, profesorov."""
    rows = lexicon.inflect(lexeme)
    lemmas = {row.tag: row.lemma for row in sorted(rows, key=lambda x: x.lemma == lexeme.lemma)}
    usual = next((row.lemma for row in rows if row.headword() == lexeme.lemma), lexeme.lemma)
    return tuple(Row(form, lemmas.get(tag, usual), tag) for form, tag in cells)
