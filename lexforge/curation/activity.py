"""What has been done: the log, and the figures of the Progress screen."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from lexforge.curation.verdicts import twice_share
from lexforge.files.sheets import csv_bytes
from lexforge.project import Project
from lexforge.store import decisions, queue, rounds
from lexforge.store.decisions import Action, Decision, Manner, Stage

LOG_COLUMNS = ("id", "batch", "time", "reviewer", "action", "manner", "stage", "word", "detail")
# A longer gap between two cards is a break, not work.
_LONGEST_PAUSE = timedelta(minutes=5)
_PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
_MOST_BARS = 48
_A_MONDAY = datetime(2001, 1, 1)


class Overview(NamedTuple):
    rounds: list[rounds.Round]
    waiting: Counter[str]  # open items, by kind
    second_opinions: int  # decided cards that wait for another reviewer
    sampled: int  # waiting cards that a sample needs
    twice_share: float

    def count_waiting(self, kinds: Iterable[str]) -> int:
        return sum(self.waiting[kind] for kind in kinds)


class Pace(NamedTuple):
    reviewer: str
    cards: int
    others: int  # decisions in bulk, and edits
    cards_per_hour: float | None  # of working time


class Activity(NamedTuple):
    """Reviewers' standing decisions. Automatic ones are left out."""

    period: str  # "hour", "day" or "week", so that a chart has few bars
    by_period: Counter[tuple[datetime, str]]  # by its start, and the reviewer
    paces: list[Pace]
    ranks: Counter[int | None]  # of accepted candidates, as settled; None is a reviewer's own


def overview(project: Project) -> Overview:
    with project.store.reading() as db:
        waiting = queue.count_by_kind(db, queue.ItemState.OPEN)
        return Overview(
            rounds.listed(db),
            Counter(waiting),
            queue.count_second_opinions(db),
            queue.count_sampled(db),
            twice_share(db),
        )


def read_log(
    project: Project,
    *,
    last: int | None = None,
    reviewer: str | None = None,
    batch: int | None = None,
) -> list[Decision]:
    """The log, oldest first, with undone decisions and the rows that undo them."""
    wanted = {"reviewer": reviewer, "batch": batch}
    given = {name: value for name, value in wanted.items() if value is not None}
    with project.store.reading() as db:
        return decisions.load(db, decisions.having(**given), last=last)


def log_row(decision: Decision) -> dict[str, Any]:
    row = decision._asdict() | {"time": f"{decision.made_at:%Y-%m-%dT%H:%M:%SZ}"}
    return {name: row[name] for name in (*LOG_COLUMNS, "forms", "rank", "undoes")}


def log_as_csv(log: Iterable[Decision]) -> bytes:
    rows = ([str(row[name]) for name in LOG_COLUMNS] for row in map(log_row, log))
    return csv_bytes([LOG_COLUMNS, *rows])


def measure_activity(project: Project) -> Activity:
    with project.store.reading() as db:
        standing = decisions.load(db, decisions.VERDICT)
    made = [each for each in standing if each.manner is not Manner.AUTOMATIC]
    span = made[-1].made_at - made[0].made_at if made else timedelta()
    period = next((name for name, step in _PERIODS.items() if span <= _MOST_BARS * step), "week")
    return Activity(
        period=period,
        by_period=Counter(
            (each.made_at - (each.made_at - _A_MONDAY) % _PERIODS[period], each.reviewer)
            for each in made
        ),
        paces=[
            _pace(name, [each for each in made if each.reviewer == name])
            for name in sorted({each.reviewer for each in made})
        ],
        ranks=_ranks(made),
    )


def _ranks(made: list[Decision]) -> Counter[int | None]:
    outcomes: dict[str, Decision] = {}
    for each in made:
        is_card = (each.manner, each.stage) == (Manner.CARD, Stage.FIRST)
        overrules = (
            each.stage is Stage.FINAL and each.detail != outcomes.get(each.word, each).detail
        )
        if is_card or overrules:
            outcomes[each.word] = each
    return Counter(each.rank for each in outcomes.values() if each.action is Action.ACCEPT)


def _pace(reviewer: str, made: list[Decision]) -> Pace:
    times = [each.made_at for each in made if each.manner is Manner.CARD]
    gaps = [gap for before, after in pairwise(times) if (gap := after - before) < _LONGEST_PAUSE]
    hours = sum(gaps, timedelta()) / timedelta(hours=1)
    return Pace(reviewer, len(times), len(made) - len(times), len(gaps) / hours if hours else None)
