"""Reviewers' corrections: making them, undoing them, and training on them."""

from collections.abc import Sequence
from types import EllipsisType

from lexforge import progress
from lexforge.curation.adding import describe
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme
from lexforge.project import Project
from lexforge.segmentation.linked import Linked, decoded, lexemes_named, save, standing_for
from lexforge.segmentation.model import Segmentation, typed_like, with_guessed_types
from lexforge.segmentation.notation import parse_formation, parse_morphs, parse_simplexes, tidied
from lexforge.store import Connection, segmentations
from lexforge.store.segmentations import BY_PEOPLE, MorphOrigin


def chosen_lexeme(project: Project, lemma: str, homonym: int | None = None) -> Lexeme:
    """The lexeme with this lemma. Among several, `homonym` picks one, counting from 1."""
    numbered = dict(enumerate(lexemes_named(project, lemma), 1))
    if homonym is None and len(numbered) == 1:
        return numbered[1]
    if homonym in numbered:
        return numbered[homonym]
    choices = (f"\n  --homonym {n}  {e.word_class}: {describe(e)}" for n, e in numbered.items())
    raise LexforgeError(f"{lemma!r} names {len(numbered)} lexeme(s). Add one of:{''.join(choices)}")


def correct(
    project: Project,
    lexeme: Lexeme,
    morphs: str,
    reviewer: str,
    *,
    formation: str | None = None,
    simplexes: str | None = None,
    seen: Linked | EllipsisType | None = ...,
) -> Linked:
    """Store a reviewer's segmentation, typed as in a file. A layer that is left out is kept.

    Morphs without types take them from the segmentation that they replace. With `seen`, the
    save is refused if somebody else has replaced that one meanwhile.
    """
    new = Segmentation(parse_morphs(lexeme.lemma, tidied(morphs)))
    reflexives = project.language.reflexives
    with project.store.writing() as db:
        guessed = with_guessed_types([new])[0]
        if before := standing_for(db, lexeme) if seen is ... else _unchanged(db, lexeme, seen):
            old = before.segmentation
            guessed = new if new.typed else typed_like(new, before.guessed)
            new = old._replace(morphs=(guessed if old.typed else new).morphs, confidence=None)
        if formation is not None:
            new = new._replace(formation=parse_formation(lexeme.lemma, tidied(formation)))
        if simplexes is not None:
            new = new._replace(simplexes=parse_simplexes(tidied(simplexes), reflexives))
        linked = Linked(lexeme, new, MorphOrigin.REVIEWED, reviewer, guessed)
        save(db, [linked])
    return linked


def last_correction(project: Project, reviewer: str) -> Linked | None:
    """The latest of this reviewer's corrections that still stand."""
    with project.store.reading() as db:
        return next(iter(decoded(db, segmentations.last_correction(db, reviewer))), None)


def undo_correction(project: Project, seen: Linked) -> Linked | None:
    """Take a correction back, and return the segmentation that it covered, if there is one."""
    lemma = seen.lexeme.lemma
    if seen.origin is not MorphOrigin.REVIEWED:
        raise LexforgeError(f"{lemma!r} has no correction to undo: its morphs are {seen.origin}.")
    with project.store.writing() as db:
        _unchanged(db, seen.lexeme, seen)
        segmentations.delete_standing(db, seen.lexeme.id)
        return standing_for(db, seen.lexeme)


def _unchanged(db: Connection, lexeme: Lexeme, seen: Linked | None) -> Linked | None:
    standing = standing_for(db, lexeme)
    if (standing and standing.listing_row()) != (seen and seen.listing_row()):
        raise LexforgeError(f"The morphs of {lexeme.lemma!r} have changed meanwhile. Look again.")
    return standing


def training_data(project: Project, given: Sequence[Segmentation] = ()) -> list[Segmentation]:
    """The given examples, or else the imported ones, with reviewers' corrections laid over them."""
    with project.store.reading() as db:
        stored = decoded(db, segmentations.load(db, BY_PEOPLE))
    reviewed, imported = (
        list(dict.fromkeys(each.segmentation for each in stored if each.origin is origin))
        for origin in (MorphOrigin.REVIEWED, MorphOrigin.IMPORTED)
    )
    if reviewed:
        progress.note(f"Using {len(reviewed):,} reviewed segmentations from {project.store.name}.")
    corrected = {each.word for each in reviewed}
    return [*(each for each in given or imported if each.word not in corrected), *reviewed]
