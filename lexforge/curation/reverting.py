"""What it takes to reverse a decision in the lexicon, which imports may have changed since."""

from collections.abc import Collection
from datetime import datetime

from lexforge.store import Connection, conflicts, decisions, lexemes, lineages, paradigms, settings
from lexforge.store.decisions import Action, Decision
from lexforge.store.holdings import held
from lexforge.store.lexemes import State

# By the state that the decision left, and the present one. What an import withdrew stays so.
_REVERTED = {
    (State.ACTIVE, State.ACTIVE): State.RETIRED,
    (State.ACTIVE, State.COVERED): State.RETIRED,  # or it would wake when its cover is dropped
    (State.RETIRED, State.RETIRED): State.ACTIVE,
}


def is_reversible(db: Connection, decision: Decision) -> bool:
    """Not if a lexeme would come back beside its double, or only for other varieties."""
    effects = decisions.effects_of(db, decision)
    ids = [id_ for id_, state in effects.items() if state is State.RETIRED]
    for lexeme in lexemes.by_ids(db, ids):
        family = held(db, lineages.relatives(lexeme.id), lexemes.IN_USE)
        was_in_use = decision.action is Action.RETIRE or decision.choice.removed
        if any(each.id not in effects for each in family) or (was_in_use and lexeme.exclusion):
            return False
        for each in lexemes.by_lemmas(db, [lexeme.lemma], lexemes.IN_USE):
            # An edited homonym is as old as the first of its lineage.
            first = lineages.ids(db, lineages.relatives(each.id))[0]
            added_at = lexemes.provenance(db, first).added_at or datetime.min
            is_new = added_at > decision.made_at and each.id not in effects
            if is_new and each.word_class == lexeme.word_class:
                return False
    return True


def reverse(db: Connection, decision: Decision) -> list[tuple[int, State]]:
    """Take back what the decision did, and return the lexemes that this changes."""
    if decision.choice.paradigm:
        paradigms.retract(db, decision.choice.paradigm, decision.choice.added)
    if decision.choice.conflict:
        conflicts.withdraw(db, decision.choice.conflict, decision.choice.merged_from)
    effects = decisions.effects_of(db, decision)
    changed: dict[int, State] = {}
    for id_, now in lexemes.states(db, effects).items():
        if (state := _REVERTED.get((effects[id_], now))) is State.ACTIVE:
            changed |= dict.fromkeys(_as_the_source_has_it(db, id_, effects), state)
        elif state:
            changed[id_] = state
    for id_, state in changed.items():
        lexemes.set_state(db, [id_], state)
    # An admission that the dictionary has taken is undone for our variety alone.
    if any(each.exclusion for each in lexemes.by_ids(db, changed)):
        lexemes.update(db, changed, variety=settings.read(db)["language"])
    return list(changed.items())


def _as_the_source_has_it(db: Connection, lexeme_id: int, effects: Collection[int]) -> list[int]:
    """A retired lexeme, or what a newer source has put in its place and was held back for."""
    family = held(db, lineages.relatives(lexeme_id), lexemes.NOT_WITHDRAWN)
    is_outdated = any(x.id == lexeme_id and not x.is_ours and x.source_id is None for x in family)
    listed = (x for x in family if x.source_id and not x.lexeme.exclusion and x.id not in effects)
    return (is_outdated and [each.id for each in listed]) or [lexeme_id]
