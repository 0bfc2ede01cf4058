"""Accepting words unseen, at a precision that reviewers have measured on a sample of them."""

import random
from collections import defaultdict
from typing import NamedTuple

from lexforge.curation.bulk import best_of, likely_items, passed_over
from lexforge.curation.cards import Pool
from lexforge.curation.sampling import (
    THRESHOLDS,
    Assessment,
    Trial,
    assess,
    fewest_cards,
    lowest_proved,
)
from lexforge.curation.verdicts import Batch, candidates_of, decide_many
from lexforge.errors import LexforgeError
from lexforge.project import Project
from lexforge.store import Connection, decisions, queue, rounds, samples
from lexforge.store.decisions import Action, Manner
from lexforge.store.queue import Item
from lexforge.store.samples import Drawn

_SUGGESTED = (0.98, 0.95, 0.9, 0.8, 0.7)


class Prospect(NamedTuple):
    """What can be accepted of a pool at some precision, or what that would take."""

    pool: Pool
    precision: float
    drawn: list[Drawn]
    trials: list[Trial]
    assessment: Assessment | None

    @property
    def needed(self) -> list[str]:
        """The words of the sample on which reviewers have yet to decide."""
        return self.assessment.needed if self.assessment else []

    def text(self) -> str:
        goal = f"a precision of {100 * self.precision:g}%"
        if (found := self.assessment) is None:
            return f"{goal.capitalize()} is out of reach. {self._obstacle()}"
        so_far = (
            f"Reviewers took the first candidate on {found.checked - found.wrong:,} of "
            f"{found.checked:,} random cards"
            if found.checked
            else "No random cards have been reviewed"
        ) + f" with a probability of {found.threshold:.0%} or more."
        if not found.needed:
            return f"{so_far} That vouches for {goal}."
        return (
            f"{so_far} About {len(found.needed):,} more are needed to vouch for the other "
            f"{len(found.vouched):,} {self.pool} at {goal}."
        )

    def _obstacle(self) -> str:
        judged = [x.is_right for x in self.trials if x.is_evidence and x.is_right is not None]
        cause = (
            f"Reviewers took the first candidate on only {sum(judged):,} of {len(judged):,} cards."
            if sum(judged) < self.precision * len(judged)
            else f"Too few of the {len(self.trials):,} likely {self.pool} are that sure: a sample "
            f"without a mistake needs up to {fewest_cards(self.precision):,} cards."
        )
        lower = (x for x in _SUGGESTED if x < self.precision and assess(self.trials, x))
        return cause + (f" Try {best:g}." if (best := next(lower, None)) else "")


def accept_automatically(project: Project, reviewer: str, precision: float) -> Batch:
    """Accept, as one batch, the common words for which the sample vouches.

    While it is too small, the batch is empty, and the sample's cards come first in review.
    """
    return carry_out(project, reviewer, prospect_of(project, precision))


def prospect_of(project: Project, precision: float, pool: Pool = Pool.COMMON) -> Prospect:
    """Assess the stored sample, or a new one if that may offer more. Nothing is saved."""
    check_precision(precision)
    with project.store.reading() as db:
        last, drawn = rounds.latest(db), samples.load(db, pool)
        trials = _trials(db, pool, drawn)
    if not (last and project.version().import_stamp in last.inputs):
        raise LexforgeError("No round has ranked words since the last import. Run: lexforge round")
    assessment = assess(trials, precision)
    # To draw again until the mistakes are gone would prove anything.
    has_mistakes = any(each.is_right is False for each in trials)
    if assessment is None and not (has_mistakes and drawn[0].round >= last.number):
        drawn = _draw(project, pool, last.number)
        trials = [Trial(each.word, each.probability, None) for each in drawn]
        assessment = assess(trials, precision)
    return Prospect(pool, precision, drawn, trials, assessment)


def vouched_items(project: Project, prospect: Prospect) -> list[Item]:
    """The waiting items of a proved prospect whose first candidate is still the one drawn."""
    if prospect.assessment is None or prospect.needed:
        return []
    words = set(prospect.assessment.vouched)
    drawn = {each.word: each.candidate for each in prospect.drawn if each.word in words}
    eligible = _eligible(project, prospect.pool)
    return [item for item in eligible if drawn.get(item.word) == best_of(item).detail]


def offer_sample(project: Project, prospect: Prospect) -> None:
    """Put the cards that are needed first in review."""
    with project.store.writing() as db:
        if prospect.needed and samples.load(db, prospect.pool) != prospect.drawn:
            samples.replace(db, prospect.pool, prospect.drawn)
        samples.ask_for(db, prospect.pool, prospect.needed)


def carry_out(project: Project, reviewer: str, prospect: Prospect) -> Batch:
    """Accept what is vouched for, or else offer the sample."""
    if prospect.assessment is None or prospect.needed:
        offer_sample(project, prospect)
        return Batch(0, 0, 0)
    remark = f" at precision {prospect.precision:g}"
    verdicts = ((item, best_of(item, remark)) for item in vouched_items(project, prospect))
    batch = decide_many(project, reviewer, verdicts, Manner.AUTOMATIC)
    with project.store.writing() as db:
        samples.replace(db, prospect.pool, [])  # it says nothing of the words that are left
    return batch


def proved_for_ticking(project: Project, precision: float, pool: Pool) -> Assessment | None:
    """From which probability the sample shows this precision, for rows that a reviewer will see."""
    with project.store.reading() as db:
        return lowest_proved(_trials(db, pool, samples.load(db, pool)), precision)


def check_precision(precision: float) -> None:
    if not 0.5 <= precision < 1:
        raise LexforgeError(
            f"{precision:g} is not a usable precision. Give one from 0.5 to below 1, such as 0.98."
        )


def _eligible(project: Project, pool: Pool) -> list[Item]:
    return list(likely_items(project, pool.kinds, THRESHOLDS[0], passed_over(project)))


def _draw(project: Project, pool: Pool, round_number: int) -> list[Drawn]:
    drawn = [
        Drawn(
            item.word, round_number, candidates_of(item)[0].exact_probability, best_of(item).detail
        )
        for item in _eligible(project, pool)
    ]
    random.Random(round_number).shuffle(drawn)
    return drawn


def _trials(db: Connection, pool: Pool, drawn: list[Drawn]) -> list[Trial]:
    """A candidate is right if every reviewer took it. A card that was skipped counts against it.

    A ticked row of a list proves nothing: it shows no table, and may have come ticked.
    """
    words = samples.words_of(pool)
    open_words, verdicts, skipped = queue.open_among(db, words), defaultdict(list), set()
    ticked = set()
    for each in decisions.load(db, decisions.STANDING, decisions.about(words)):
        if (each.action, each.manner) == (Action.ACCEPT, Manner.BULK):
            ticked.add(each.word)
        if each.action is Action.SKIP:
            skipped |= {each.word} if each.manner is Manner.CARD else set()
        elif each.manner is not Manner.AUTOMATIC:
            verdicts[each.word].append(each.detail)
    trials = []
    for word, _, probability, candidate in drawn:
        if word in verdicts or word in skipped:
            is_right = set(verdicts[word]) == {candidate}
            trials.append(Trial(word, probability, is_right, not (is_right and word in ticked)))
        elif word in open_words:
            trials.append(Trial(word, probability, None))
    return trials
