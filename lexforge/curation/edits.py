"""An edit of one lexeme: planning it, seeing what it would do, and saving it."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from lexforge.curation.adding import describe, store_lexemes
from lexforge.curation.verdicts import Verdict, already_decided, in_force, record, verdicts_on
from lexforge.errors import LexforgeError, first_few, how_many
from lexforge.formats.dix.preview import miniatures_of
from lexforge.lexicon import Lexeme, Lexicon, Paradigm, Row
from lexforge.lexicon.edits import (
    RowChanges,
    edit_rows,
    paradigm_names,
    row_change,
    rows_between,
    with_alternation,
)
from lexforge.lexicon.tables import generates_its_lemma
from lexforge.project import Project, lexicon_of
from lexforge.store import Connection, decisions, lexemes, lineages, paradigms, queue, sources
from lexforge.store.decisions import Action, Decision, Manner, Stage
from lexforge.store.lexemes import Origin, State
from lexforge.store.queue import Item
from lexforge.store.records import Choice, Derivation
from lexforge.store.sources import DixEdits

_FORMS_NAMED = 4
_UNSTORED = -1  # stands for the id of a lexeme that is only planned


class StaleEditError(LexforgeError):
    """The lexeme is no longer as the editor saw it."""


class Edit(NamedTuple):
    """`old` gives way to `new`. Either may be None, for an addition or a retirement."""

    old: Lexeme | None
    new: Lexeme | None
    paradigms: Mapping[str, Paradigm] = MappingProxyType({})  # those that are not stored yet
    bases: Mapping[str, str] = MappingProxyType({})  # of those, the edited copies' originals
    all_varieties: bool = False  # whether a retirement goes for the other varieties too


def with_rows_changed(project: Project, edit: Edit, changes: RowChanges) -> Edit:
    """The edit, with these rows taken from its new lexeme and given to it."""
    assert edit.new
    with project.store.reading() as db:
        roots = {name: each.base for name, each in paradigms.derivations(db).items()}

    def may_share(own: str, known: str) -> bool:
        own, known = roots.get(own, own), roots.get(known, known)
        miniatures = miniatures_of(project)
        return own == known or not miniatures or miniatures.are_alike_everywhere(own, known)

    lexeme, new, bases = edit_rows(edit.new, lexicon_with(project, edit), changes, may_share)
    bases = {name: roots.get(base, base) for name, base in bases.items()}
    return edit._replace(new=lexeme, paradigms={**edit.paradigms, **new}, bases=bases)


def reinflection(project: Project, old: Lexeme, new: Lexeme) -> Edit:
    """The edit that makes a lexeme inflect as `new` does."""
    return Edit(old, with_alternation(new, old, project.lexicon()))


def admission(old: Lexeme) -> Edit:
    """The edit that lets a lexeme of another variety into ours."""
    if not old.exclusion:
        raise LexforgeError(f"{describe(old)} is in this variety already.")
    return Edit(old, old._replace(exclusion=""))


def lexicon_with(project: Project, edit: Edit) -> Lexicon:
    """All paradigms, with those that the edit would add."""
    return Lexicon([], ChainMap(dict(edit.paradigms), project.lexicon().paradigms))  # type: ignore[arg-type]


def own_changes(project: Project, edit: Edit) -> RowChanges:
    lexicon = lexicon_with(project, edit)
    before, after = (lexicon.inflect(x) if x and not x.exclusion else [] for x in edit[:2])
    return rows_between(before, after)


def preview(project: Project, edit: Edit) -> dict[str, RowChanges]:
    """The rows that the edit would change in each variety, beginning with the project's own."""
    found = {project.language.code: own_changes(project, edit)}
    if miniatures := miniatures_of(project):
        with project.store.reading() as db:
            among = lineages.relatives(edit.old.id if edit.old else _UNSTORED)
            before = sources.dix_edits(db, among)
            found |= miniatures.changes(before, _after(db, before, edit))
    return found


def preview_rows(changes: Mapping[str, RowChanges]) -> list[dict[str, str]]:
    """A listing that has each changed row once, with the varieties in which it changes."""
    varieties = defaultdict(list)
    for variety, each in changes.items():
        for change, row in each.listed():
            varieties[change, row].append(variety)
    return [row_change(*key) | {"varieties": ", ".join(x)} for key, x in varieties.items()]


def preview_totals(changes: Mapping[str, RowChanges]) -> str:
    """One line: "hr: 1 row removed, 1 added; sr: no change"."""
    return "; ".join(
        f"{name}: {how_many(len(removed), 'rows')} removed, {len(added):,} added"
        if removed or added
        else f"{name}: no change"
        for name, (removed, added) in changes.items()
    )


def save_edit(
    project: Project,
    reviewer: str,
    edit: Edit,
    item: Item | None = None,
    manner: Manner = Manner.EDIT,
    batch: int = 0,
) -> Decision:
    """Carry out an edit and log it, and close the item that led to it.

    It is refused if its old lexeme is no longer the one in use: someone else was quicker.
    """
    old, new = edit.old, edit.new and edit.new._replace(id=0)
    changes = own_changes(project, edit)
    if old and new:
        _check_change(old, new, changes, lexicon_with(project, edit))
    action = Action.RETIRE if not new else Action.CHANGE if old else Action.ACCEPT
    verdict = Verdict(action, describe_edit(edit, changes), new)
    choice = Choice(new, *changes) if old and new and not old.exclusion else Choice(new)
    with project.store.writing() as db:
        decision = new_decision(db, reviewer, action, item)
        decision = decision._replace(choice=choice, manner=manner, batch=batch)
        if old:
            _check_current(db, old, choice.removed)
        _store_paradigms(db, edit)
        variety = "" if edit.all_varieties else project.language.code
        changed = replace_lexeme(db, old, new, variety, Origin.REVIEWED)
        return record(db, decision, verdict, item, changed=changed)


def replace_lexeme(
    db: Connection, old: Lexeme | None, new: Lexeme | None, variety: str, origin: Origin
) -> list[tuple[int, State]]:
    """Put one lexeme in another's place, with its details. `variety`: the one that loses it."""
    changed = []
    if old:
        # Our own twin of a word that the source has taken would wake when that is dropped.
        twins = lineages.ids(db, lineages.relatives(old.id), lexemes.SET_ASIDE)
        lexemes.set_state(db, [old.id, *twins], State.RETIRED)
        queue.reopen_known(db)
        changed.append((old.id, State.RETIRED))
    if new:
        # An edit need not mend all that is wrong with a lexeme, such as being there twice.
        store = lexemes.add if old else store_lexemes
        (new,) = store(db, [new], origin)
        changed.append((new.id, State.ACTIVE))
    if old and new:
        lineages.join(db, old.id, [new.id])
        lineages.hand_down_details(db, old.id, [new.id])
    elif old:
        lexemes.update(db, lineages.ids(db, lineages.relatives(old.id)), variety=variety)
    return changed


def new_decision(db: Connection, reviewer: str, action: Action, item: Item | None) -> Decision:
    """The decision to log for an edit. Of an item's earlier verdicts it may overrule a flag."""
    earlier = verdicts_on(db, item.word) if item else []
    if (binding := in_force(earlier)) and binding.action is not Action.FLAG:
        raise already_decided(binding)
    return Decision(reviewer, action, Manner.EDIT, Stage.FINAL if earlier else Stage.FIRST)


def describe_edit(edit: Edit, changes: RowChanges) -> str:
    """For the log: "profesor (Škot__n): profesore → profesoru"."""
    old, new = edit[:2]
    if not (old and new):
        return describe(old or new)  # type: ignore[arg-type]
    if old.exclusion:
        return f"{describe(new)}: admitted"
    return f"{describe(new)}: {name_forms(changes.removed)} → {name_forms(changes.added)}"


def name_forms(rows: Iterable[Row]) -> str:
    return first_few(dict.fromkeys(row.form for row in rows), _FORMS_NAMED) or "-"


def _check_change(old: Lexeme, new: Lexeme, changes: RowChanges, lexicon: Lexicon) -> None:
    if not any(changes) and new.lemma == old.lemma:
        raise LexforgeError(f"That is the table that {old.lemma} has. Edit it first.")
    if generates_its_lemma(old, lexicon) and not generates_its_lemma(new, lexicon):
        raise LexforgeError(f"The lemma {new.lemma!r} must be one of the forms in its table.")


def _check_current(db: Connection, old: Lexeme, removed: Iterable[Row]) -> None:
    is_current = lexemes.active_among(db, [old.id])
    present = {row[:3] for row in lexicon_of(db, [old]).inflect(old)}
    is_intact = lexemes.by_ids(db, [old.id]) == [old] and all(x[:3] in present for x in removed)
    if is_current and is_intact:
        return
    last = decisions.load(db, decisions.on_lexeme(old.id), last=1)
    cause = "".join(f", by {x.reviewer}: {x.action} {x.detail}" for x in last if not is_current)
    raise StaleEditError(
        f"{old.lemma} has been changed meanwhile{cause}. Nothing was saved: look at it again."
    )


def _store_paradigms(db: Connection, edit: Edit) -> None:
    paradigms.add_retagged(db, edit.bases.values())
    known = paradigms.by_names(db, [*edit.paradigms, *edit.bases.values()])
    for name, paradigm in edit.paradigms.items():
        if name in known:
            raise LexforgeError(f"Someone has just added {name}. Save again.")
        base = edit.bases.get(name)
        paradigms.add(db, paradigm, Derivation.between(known[base], paradigm) if base else None)


def _after(db: Connection, before: DixEdits, edit: Edit) -> DixEdits:
    """`sources.dix_edits` of a lexeme's lineage, as it will be once the edit is saved."""
    old, new = edit.old, edit.new and edit.new._replace(id=_UNSTORED)
    retired = before.retired if not old or old in before.added else [*before.retired, old]
    added = [new] if new else []
    names = {name for each in (*added, *retired) for name in paradigm_names(each)}
    derived = {name: x.base for name, x in paradigms.derivations(db).items() if name in names}
    return DixEdits(
        added,
        retired,
        {**before.paradigms, **paradigms.by_names(db, names), **edit.paradigms},
        {**before.bases, **derived, **edit.bases},
        dict.fromkeys((each.id for each in (*added, *retired)), _UNSTORED),
        set() if edit.all_varieties else {each.id for each in retired},
    )
