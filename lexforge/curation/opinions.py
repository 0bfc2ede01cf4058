"""Items that two reviewers have decided: how far they agree, and settling where they do not."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from typing import NamedTuple

from lexforge.curation.agreement import Agreement, nominal_alpha
from lexforge.curation.cards import Card, before
from lexforge.curation.verdicts import (
    Verdict,
    already_decided,
    check_namesakes,
    deciding,
    in_force,
    record,
    update_state,
    verdicts_on,
)
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.tables import table_of
from lexforge.lexicon.templates import shared_prefix
from lexforge.project import Project
from lexforge.ranking.records import Candidate
from lexforge.store import decisions, lexemes, queue, settings
from lexforge.store.decisions import Decision, Manner, Stage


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
    for standing in by_word.values():
        stages = {each.stage: each for each in standing}
        if Stage.FIRST not in stages:  # it was undone, and its word is waiting again
            continue
        first, second = stages[Stage.FIRST], stages[Stage.SECOND]
        one, other = _label(first, lexicon), _label(second, lexicon)
        labels.append((one, other))
        if one != other and Stage.FINAL not in stages:
            disputes.append((first, second))
    with project.store.reading() as db:
        unsettled = [
            Disagreement(item, first, second)
            for first, second in disputes
            if (item := queue.find(db, first.word))
        ]
    agreed = sum(one == other for one, other in labels)
    return Opinions(len(labels), agreed, nominal_alpha(labels), unsettled)


def card_of(project: Project, dispute: Disagreement) -> Card:
    """The lexemes of the two opinions as candidates, beside the lexicon that has neither."""
    proposed = filter(None, (each.choice.lexeme for each in (dispute.first, dispute.second)))
    lexicon = project.lexicon()
    with project.store.reading() as db:
        lexicon = before(db, dispute.first, lexicon)
    return Card(dispute.item, lexicon, tuple(Candidate(lexeme, 0) for lexeme in proposed))


def settle(
    project: Project, reviewer: str, upheld: Decision, beside: Collection[Lexeme] | None = None
) -> Decision:
    """End a disagreement by upholding one of its decisions, whatever became of the word since.

    `beside` is as in `decide`.
    """
    verdict, word = Verdict.of(upheld), upheld.word
    with deciding(project) as (db, lexicon):
        standing = verdicts_on(db, word)
        if len(standing) > 2:
            raise already_decided(standing[-1])
        first = in_force(standing)
        if first is None or len(standing) < 2 or upheld not in standing:
            raise LexforgeError(f"An opinion on {word} was undone, so nothing is disputed.")
        final = Decision(reviewer, verdict.action, Manner.EDIT, Stage.FINAL)
        made = decisions.effects_of(db, first) if upheld != first else {}
        overruled = lexemes.active_among(db, made)
        retired = lexemes.by_ids(db, overruled)
        if (lexeme := verdict.lexeme) is None:
            return record(db, final, verdict, queue.find(db, word), overruled)
        left = lexicon.changed(removed=retired)
        # A later edit of the first opinion's lexeme stands in for it.
        if word in left and (upheld == first or _has_table(left, lexeme)):
            final = final._replace(word=word, forms=upheld.forms)
            settled = record(db, final, verdict._replace(lexeme=None), None, overruled)
            update_state(db, word)
            return settled
        check_namesakes(db, lexeme, None if beside is None else [*beside, *retired])
        return record(db, final, verdict, queue.find(db, word), overruled)


def _has_table(lexicon: Lexicon, lexeme: Lexeme) -> bool:
    cells = {cell for each in lexicon.lookup(lexeme.lemma) for cell in table_of(each, lexicon)}
    return cells.issuperset(table_of(lexeme, lexicon))


def _label(decision: Decision, lexicon: Lexicon) -> Hashable:
    """A category that items can share: a reason, or a table with its root taken out."""
    verdict = Verdict.of(decision)
    if verdict.lexeme is None:
        return verdict
    root = shared_prefix([decision.word, verdict.lexeme.lemma])
    cells = [(verdict.lexeme.lemma, ""), *table_of(verdict.lexeme, lexicon)]
    return frozenset((form.replace(root, "-", 1), tag) for form, tag in cells)
