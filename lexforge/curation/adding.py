"""Adding lexemes to a project, with the checks that keep wrong ones out."""

from collections.abc import Sequence
from typing import NamedTuple

from lexforge.curation.drafting import draft_lexeme, final_paradigms
from lexforge.errors import LexforgeError
from lexforge.lexicon import Analysis, Lexeme
from lexforge.lexicon.tables import generates_its_lemma, table_of
from lexforge.project import Project, lexicon_of
from lexforge.store import Connection, decisions, lexemes
from lexforge.store.decisions import Action, Decision, Manner
from lexforge.store.lexemes import Origin, State


class AlreadyExistsError(LexforgeError):
    """The lexicon has all that the new lexeme would add."""


class Overlap(NamedTuple):
    """What the lexicon has under a new lexeme's lemma."""

    namesakes: list[Lexeme]  # also those that the variety leaves out
    readings: list[Analysis]  # of the lemma, as a form of other words


def add_lexeme(
    project: Project,
    lemma: str,
    *,
    like: str | None = None,
    paradigm: str | None = None,
    reviewer: str = "script",
) -> Lexeme:
    """Add `lemma` as `draft_lexeme` derives it, and log that, so that it can be undone."""
    draft = draft_lexeme(project, lemma, like=like, paradigm=paradigm)
    with project.store.writing() as db:
        (lexeme,) = store_lexemes(db, [draft], Origin.REVIEWED)
        decision = Decision(reviewer, Action.ACCEPT, Manner.EDIT, detail=describe(lexeme))
        decisions.append(db, decision, [(lexeme.id, State.ACTIVE)])
    return lexeme


def adding_batch(project: Project, lexeme: Lexeme) -> int:
    """The number by which `undo` takes back a lexeme that was added here."""
    with project.store.reading() as db:
        return decisions.load(db, decisions.on_lexeme(lexeme.id))[0].batch


def overlap_of(project: Project, lexeme: Lexeme) -> Overlap:
    """The other lexemes that a person should see before trusting that this one is new."""
    with project.store.reading() as db:
        namesakes = lexemes.by_lemmas(db, [lexeme.lemma], lexemes.NOT_REMOVED)
    readings = project.lexicon().analyze(lexeme.lemma)
    return Overlap(
        [each for each in namesakes if each.id != lexeme.id],
        [x for x in readings if x.lexeme and x.lexeme.lemma != lexeme.lemma == x.form],
    )


def store_lexemes(db: Connection, drafts: Sequence[Lexeme], origin: Origin) -> list[Lexeme]:
    """Store lexemes, refusing any that does not generate its lemma or adds no row."""
    namesakes = lexemes.by_lemmas(db, {draft.lemma for draft in drafts}, lexemes.IN_USE)
    lexicon = lexicon_of(db, [*namesakes, *drafts])
    known = {row[:3] for lexeme in namesakes for row in lexicon.inflect(lexeme)}
    for draft in drafts:
        if not generates_its_lemma(draft, lexicon):
            raise LexforgeError(f"{describe(draft)} does not generate its own lemma.")
        rows = {row[:3] for row in lexicon.inflect(draft)}
        if rows <= known:
            raise AlreadyExistsError(
                f"{describe(draft)} is already in the lexicon. See: lexforge inflect {draft.lemma}"
            )
        known |= rows
    return lexemes.add(db, drafts, origin)


def describe(lexeme: Lexeme) -> str:
    """Name a lexeme in a message: "ulica (kralji/ca__n)"."""
    return f"{lexeme.lemma} ({', '.join(final_paradigms(lexeme)) or lexeme.word_class})"


def summarise(project: Project, lexeme: Lexeme, limit: int = 12) -> str:
    """`describe`, and the first few forms."""
    with project.store.reading() as db:
        table = table_of(lexeme, lexicon_of(db, [lexeme]))
    forms = list(dict.fromkeys([lexeme.lemma, *(cell.form for cell in table)]))
    more = f" and {len(forms) - limit} more" if len(forms) > limit else ""
    return f"{describe(lexeme)}: {', '.join(forms[:limit])}{more}"
