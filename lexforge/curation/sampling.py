"""Acceptance sampling: what a random sample of cards proves of the words that nobody has seen.

The words stand in a random order. Among those above a probability, the sample is the unbroken run
of decided ones at the start. Other decided words are no fair sample, since reviewers meet the
commonest first.
"""

import math
from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
# Several thresholds are tested, and again as the sample grows. Together they must mislead less
# than one time in twenty.
RISK = 0.01
# In planning a sample, and only there, the ranker's own probabilities weigh as so many cards.
_WEIGHT_OF_RANKER = 30


class Trial(NamedTuple):
    """A word's first candidate, and whether a reviewer took it. None until one has decided."""

    word: str
    probability: float
    is_right: bool | None
    is_evidence: bool = True  # False if it was taken without a look at its table


class Assessment(NamedTuple):
    """What the sample says of the undecided words at or above `threshold`.

    If no cards are `needed`, they reach the precision. Otherwise they will, if those cards turn
    out as the sample and the ranker suggest.
    """

    threshold: float
    checked: int
    wrong: int
    needed: list[str]
    vouched: list[str]


def assess(trials: Sequence[Trial], precision: float) -> Assessment | None:
    """The most words that are proved, else the most to be had for each further card.

    None if no sample is likely to vouch for more words than it has itself.
    """
    found = [each for least in THRESHOLDS if (each := _assess_above(trials, least, precision))]
    proved = next((each for each in found if not each.needed), None)
    return proved or min(found, key=lambda each: len(each.needed) / len(each.vouched), default=None)


def lowest_proved(trials: Sequence[Trial], precision: float) -> Assessment | None:
    """Like `assess`, but of the words as they were drawn, whatever became of them since."""
    for threshold in THRESHOLDS:
        sample, rest = _split(trials, threshold)
        wrong = sample.count(False)
        if sample and _proves(len(sample), wrong, len(rest), _allowed(len(rest), precision)):
            return Assessment(threshold, len(sample), wrong, [], [each.word for each in rest])
    return None


def fewest_cards(precision: float) -> int:
    """The size of a sample without a mistake that vouches for any number of words."""
    return math.ceil(math.log(RISK) / math.log(precision))


def _assess_above(trials: Sequence[Trial], threshold: float, precision: float) -> Assessment | None:
    sample, rest = _split(trials, threshold)
    if not (waiting := [each for each in rest if each.is_right is None]):
        return None
    wrong, wrong_in_rest = sample.count(False), sum(each.is_right is False for each in rest)
    doubt = 1 - fmean(each.probability for each in waiting)
    error_rate = (wrong + _WEIGHT_OF_RANKER * doubt) / (len(sample) + _WEIGHT_OF_RANKER)
    words, more = [each.word for each in waiting], 0
    while more <= len(waiting) / 2:
        allowed = wrong_in_rest + _allowed(len(waiting) - more, precision)
        if _proves(len(sample) + more, wrong + round(error_rate * more), len(rest) - more, allowed):
            return Assessment(threshold, len(sample), wrong, words[:more], words[more:])
        more += max(more // 10, 5)
    return None


def _split(trials: Sequence[Trial], threshold: float) -> tuple[list[bool | None], list[Trial]]:
    above = [each for each in trials if each.probability >= threshold]
    above.sort(key=lambda each: not each.is_evidence)
    sample = list(takewhile(lambda each: each.is_evidence and each.is_right is not None, above))
    return [each.is_right for each in sample], above[len(sample) :]


def _allowed(words: int, precision: float) -> int:
    return math.floor(round(words * (1 - precision), 6))


def _proves(checked: int, wrong: int, unchecked: int, allowed: int) -> bool:
    """Whether so good a sample would be a fluke if the rest had more mistakes than allowed."""
    from scipy.stats import hypergeom

    if allowed >= unchecked:
        return True
    at_worst = wrong + allowed + 1
    return bool(1 - hypergeom.sf(wrong, checked + unchecked, at_worst, checked) <= RISK)
