"""Items that two reviewers have decided: how far they agree, and settling where they do not."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from lexforge.curation.agreement import Agreement, nominal_alpha
from lexforge.curation.verdicts import Verdict, already_decided, record, update_state, verdicts_on
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexicon
from lexforge.lexicon.tables import table_of
from lexforge.lexicon.templates import shared_prefix
from lexforge.project import Project
from lexforge.store import decisions, lexemes, queue, settings
from lexforge.store.decisions import Decision, Manner, Stage
from lexforge.store.lexemes import State


class Disagreement(NamedTuple):
    item: queue.Item
    first: Decision
    second: Decision


class Opinions(NamedTuple):
    pairs: int
    agreed: int
    alpha: Agreement | None
    unsettled: list[Disagreement]


def set_twice_share(project: Project, share: float) -> None:
    """From now on, send this share of decided cards to a second reviewer."""
    if not 0 <= share <= 1:
        raise LexforgeError(f"{share:g} is not a share. Give one from 0 to 1, such as 0.1.")
    with project.store.writing() as db:
        settings.write(db, twice_share=str(share))


def compare_opinions(project: Project) -> Opinions:
    """Agreement is that of the two original opinions, however they were settled."""
    by_word = defaultdict(list)
    with project.store.reading() as db:
        for decision in decisions.load(db, decisions.VERDICT, decisions.reviewed_twice()):
            by_word[decision.word].append(decision)
    lexicon = project.lexicon()
    labels, disputes = [], []
    for first, second, *later in by_word.values():
        one, other = _label(first, lexicon), _label(second, lexicon)
        labels.append((one, other))
        if one != other and not later:
            disputes.append((first, second))
    with project.store.reading() as db:
        unsettled = [
            Disagreement(item, first, second)
            for first, second in disputes
            if (item := queue.find(db, first.word))
        ]
    agreed = sum(one == other for one, other in labels)
    return Opinions(len(labels), agreed, nominal_alpha(labels), unsettled)


def settle(project: Project, reviewer: str, upheld: Decision) -> Decision:
    """End a disagreement by upholding one of its two decisions."""
    verdict = Verdict.of(upheld)
    with project.store.writing() as db:
        standing, item = verdicts_on(db, upheld.word), queue.find(db, upheld.word)
        if len(standing) > 2:
            raise already_decided(standing[-1])
        if len(standing) < 2 or upheld not in standing:
            raise LexforgeError(f"An opinion on {upheld.word} was undone, so nothing is disputed.")
        final = Decision(reviewer, verdict.action, Manner.EDIT, Stage.FINAL)
        if upheld == standing[0]:  # it is in force already
            final = final._replace(word=upheld.word, forms=upheld.forms)
            settled = record(db, final, verdict._replace(lexeme=None), None)
            update_state(db, upheld.word)
            return settled
        added = [lexeme for lexeme, _ in decisions.effects_of(db, standing[0])]
        if any(lexemes.provenance(db, each).state is not State.ACTIVE for each in added):
            raise LexforgeError(
                f"{standing[0].detail} has been changed since. Uphold it, and go on in Lexicon."
            )
        return record(db, final, verdict, item, retiring=added)


def _label(decision: Decision, lexicon: Lexicon) -> Hashable:
    """A category that items can share: a reason, or a table with its root taken out."""
    verdict = Verdict.of(decision)
    if verdict.lexeme is None:
        return verdict
    root = shared_prefix([decision.word, verdict.lexeme.lemma])
    cells = [(verdict.lexeme.lemma, ""), *table_of(verdict.lexeme, lexicon)]
    return frozenset((form.replace(root, "-", 1), tag) for form, tag in cells)
