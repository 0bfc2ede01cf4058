"""What it takes to reverse a decision in the lexicon, which imports may have changed since."""

from datetime import datetime

from lexforge.store import Connection, decisions, lexemes, paradigms
from lexforge.store.decisions import Decision
from lexforge.store.lexemes import State

# By the state that the decision left, and the present one. What an import withdrew stays so.
_REVERTED = {
    (State.ACTIVE, State.ACTIVE): State.RETIRED,
    (State.ACTIVE, State.COVERED): State.RETIRED,  # or it would wake when its cover is dropped
    (State.RETIRED, State.RETIRED): State.ACTIVE,
}


def is_reversible(db: Connection, decision: Decision) -> bool:
    """Not if a retired lexeme has been added anew: it would come back as its double."""
    ids = [id_ for id_, state in decisions.effects_of(db, decision) if state is State.RETIRED]
    retired = {(each.lemma, each.word_class) for each in lexemes.by_ids(db, ids)}
    namesakes = lexemes.by_lemmas(db, {lemma for lemma, _ in retired}, lexemes.IN_USE)
    return not any(
        (each.lemma, each.word_class) in retired
        and (lexemes.provenance(db, each.id).added_at or datetime.min) > decision.made_at
        for each in namesakes
    )


def reverse(db: Connection, decision: Decision) -> list[tuple[int, State]]:
    """Take back what the decision did, and return the lexemes that this changes."""
    if decision.choice.paradigm:
        paradigms.retract(db, decision.choice.paradigm, decision.choice.added)
    changed = [
        (lexeme, reverted)
        for lexeme, state in decisions.effects_of(db, decision)
        if (reverted := _REVERTED.get((state, lexemes.provenance(db, lexeme).state)))
    ]
    for lexeme, state in changed:
        lexemes.set_state(db, [lexeme], state)
    return changed
