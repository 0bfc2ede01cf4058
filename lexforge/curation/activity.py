"""What has been done: the log, and the figures of the Progress screen."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from lexforge.curation.verdicts import twice_share
from lexforge.project import Project
from lexforge.store import decisions, queue, rounds
from lexforge.store.decisions import Action, Decision, Manner, Stage

LOG_COLUMNS = ("id", "batch", "time", "reviewer", "action", "manner", "stage", "word", "detail")
# A longer gap between two cards is a break, not work.
_LONGEST_PAUSE = timedelta(minutes=5)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class Overview(NamedTuple):
    rounds: list[rounds.Round]
    waiting: Counter[str]  # open items, by kind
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

    by_hour: Counter[tuple[datetime, str]]
    paces: list[Pace]
    ranks: Counter[int | None]  # of candidates accepted on cards; None: the reviewer's own


def overview(project: Project) -> Overview:
    with project.store.reading() as db:
        waiting = queue.count_by_kind(db, queue.ItemState.OPEN)
        return Overview(rounds.listed(db), Counter(waiting), twice_share(db))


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
    """For a spreadsheet, in which a cell such as "-ica" or "=1" would be run as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(LOG_COLUMNS)
    for row in map(log_row, log):
        cells = (str(row[name]) for name in LOG_COLUMNS)
        writer.writerow(f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell for cell in cells)
    return text.getvalue().encode("utf-8-sig")


def measure_activity(project: Project) -> Activity:
    with project.store.reading() as db:
        standing = decisions.load(db, decisions.VERDICT)
    made = [each for each in standing if each.manner is not Manner.AUTOMATIC]
    return Activity(
        by_hour=Counter(
            (each.made_at.replace(minute=0, second=0, microsecond=0), each.reviewer)
            for each in made
        ),
        paces=[
            _pace(name, [each for each in made if each.reviewer == name])
            for name in sorted({each.reviewer for each in made})
        ],
        ranks=Counter(
            each.rank
            for each in made
            if (each.action, each.manner, each.stage) == (Action.ACCEPT, Manner.CARD, Stage.FIRST)
        ),
    )


def _pace(reviewer: str, made: list[Decision]) -> Pace:
    times = [each.made_at for each in made if each.manner is Manner.CARD]
    gaps = [gap for before, after in pairwise(times) if (gap := after - before) < _LONGEST_PAUSE]
    hours = sum(gaps, timedelta()) / timedelta(hours=1)
    return Pace(reviewer, len(times), len(made) - len(times), len(gaps) / hours if hours else None)
