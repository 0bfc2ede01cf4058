"""Editing by lemma, as the command line and scripts do."""

from lexforge.curation.adding import describe
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.edits import Edit, admission, reinflection, save_edit, with_rows_changed
from lexforge.curation.repairs import typed_forms
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.edits import RowChanges
from lexforge.lexicon.tables import table_of
from lexforge.project import Project
from lexforge.store import lexemes
from lexforge.store.decisions import Decision


def change(
    project: Project,
    lemma: str,
    *,
    replace: tuple[str, str] | None = None,
    like: str | None = None,
    paradigm: str | None = None,
    tag: str | None = None,
    lexeme_id: int | None = None,
    reviewer: str = "script",
) -> Decision:
    """Correct one form, as `replace=(old, new)`, or give the whole inflection as `add_lexeme` does.

    The form changes in all its cells, or in that of `tag`. `lexeme_id` picks among homonyms.
    """
    edit = plan_change(
        project, lemma, replace=replace, like=like, paradigm=paradigm, tag=tag, lexeme_id=lexeme_id
    )
    return save_edit(project, reviewer, edit)


def retire(
    project: Project,
    lemma: str,
    *,
    all_varieties: bool = False,
    lexeme_id: int | None = None,
    reviewer: str = "script",
) -> Decision:
    """Take a lexeme out of this variety, or out of all that the dictionary has."""
    return save_edit(project, reviewer, plan_retirement(project, lemma, all_varieties, lexeme_id))


def admit(
    project: Project, lemma: str, *, lexeme_id: int | None = None, reviewer: str = "script"
) -> Decision:
    """Let a word into this variety that the dictionary has only for others."""
    return save_edit(project, reviewer, plan_admission(project, lemma, lexeme_id))


def plan_change(
    project: Project,
    lemma: str,
    *,
    replace: tuple[str, str] | None = None,
    like: str | None = None,
    paradigm: str | None = None,
    tag: str | None = None,
    lexeme_id: int | None = None,
) -> Edit:
    if bool(replace) == bool(like or paradigm) or (tag and not replace):
        raise LexforgeError(
            "Give either --replace OLD NEW, perhaps with --tag, or --like LEMMA or --paradigm NAME."
        )
    namesakes, lexicon = _namesakes(project, lemma, lexemes.IN_USE), project.lexicon()
    if not replace:
        new = draft_lexeme(project, namesakes[0].lemma, like=like, paradigm=paradigm)
        alike = [each for each in namesakes if each.word_class == new.word_class]
        old = _the_one(namesakes if lexeme_id else alike or namesakes, lexeme_id, lexicon)
        return reinflection(project, old, new)

    stored = {row.form for each in namesakes for row in lexicon.inflect(each)}
    wrong = _as_stored(project, replace[0].strip(), stored)
    rows = {
        each: tuple(x for x in lexicon.inflect(each) if x.form == wrong and tag in (None, x.tag))
        for each in namesakes
    }
    if not (owners := [each for each in namesakes if rows[each]]):
        raise LexforgeError(
            f"{lemma} has no form {wrong!r}{f' with the tag {tag}' if tag else ''}. "
            f"See: lexforge inflect {lemma}"
        )
    old = _the_one(owners, lexeme_id, lexicon)
    forms = typed_forms(project, replace[1], old.lemma, known={wrong})
    added = tuple(row._replace(form=x) for row in rows[old] for x in forms if x != wrong)
    changes = RowChanges(() if wrong in forms else rows[old], added)
    return with_rows_changed(project, Edit(old, old), changes)


def plan_retirement(
    project: Project, lemma: str, all_varieties: bool = False, lexeme_id: int | None = None
) -> Edit:
    old = _the_one(_namesakes(project, lemma, lexemes.IN_USE), lexeme_id, project.lexicon())
    return Edit(old, None, all_varieties=all_varieties)


def plan_admission(project: Project, lemma: str, lexeme_id: int | None = None) -> Edit:
    namesakes = _namesakes(project, lemma, lexemes.EXCLUDED)
    return admission(_the_one(namesakes, lexeme_id, project.lexicon()))


def _namesakes(project: Project, lemma: str, among: lexemes.Condition) -> list[Lexeme]:
    lemma = " ".join(lemma.split())
    readings = project.lexicon().analyze(project.language.spell(lemma))
    owners = {each.lexeme.lemma for each in readings if each.lexeme}
    with project.store.reading() as db:
        listed = {each.lemma for each in lexemes.by_lemmas(db, [lemma], among)}
        lemma = _as_stored(project, lemma, owners | listed)
        if found := lexemes.by_lemmas(db, [lemma], among):
            return found
        is_listed = lexemes.by_lemmas(db, [lemma], lexemes.NOT_REMOVED)
    if is_listed:
        where = (
            "is in this variety already" if among is lexemes.EXCLUDED else "is not in this variety"
        )
        raise LexforgeError(f"{lemma} {where}.")
    hint = f" It is a form of: {', '.join(sorted(owners))}" if owners else ""
    raise LexforgeError(f"The lexicon has no lemma {lemma!r}.{hint}")


def _as_stored(project: Project, typed: str, stored: set[str]) -> str:
    """The source's spelling of a typed word: it may have з’ява for з'ява."""
    spelled = project.language.spell(typed)
    alike = (each for each in sorted(stored) if project.language.spell(each) == spelled)
    return typed if typed in stored else next(alike, spelled)


def _the_one(namesakes: list[Lexeme], lexeme_id: int | None, lexicon: Lexicon) -> Lexeme:
    chosen = [each for each in namesakes if lexeme_id in (None, each.id)]
    if len(chosen) == 1:
        return chosen[0]
    lines = [f"Say which {namesakes[0].lemma} you mean, by adding one of:"]
    for each in namesakes:
        table = table_of(each, lexicon)
        forms = ", ".join(list(dict.fromkeys(cell.form for cell in table))[:4])
        lines.append(f"  --id {each.id}  {describe(each)} {table[0].tag if table else ''}: {forms}")
    raise LexforgeError("\n".join(lines))
