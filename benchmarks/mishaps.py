"""Stop real commands at random points, or let the disk fill, and check that nothing is lost.

    python -m benchmarks.mishaps [--trials N] [--seed N] [--disk FOLDER] [COMMAND...]

After each mishap the store must be whole, and every file as it was or as it should become. Run
again, the command must leave what an undisturbed one leaves. A full disk is a limit on the size
of files, or with `--disk` a real one: name an empty file system of a few megabytes.
"""

import argparse
import itertools
import multiprocessing
import os
import random
import re
import resource
import shlex
import shutil
import signal
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

import lexforge
from lexforge import cli
from lexforge.counting import parts
from lexforge.demo import SAMPLE
from lexforge.exporters import FORMATS
from lexforge.files.opening import read_lines
from lexforge.store import Store, schema
from lexforge.store.damage import check_whole
from lexforge.store.database import MissingStoreError

SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
_ADD, _CHANGE = "add romobil --like prozor", "change most --replace mostom mostem"
_NEWER = "import ../inputs/hr.dix --replace hr.dix"
_MERGE = [
    "copy boris.db",
    f"--store boris.db {_ADD}",
    "--store boris.db change most --like prozor",
    _CHANGE,
    "merge boris.db",
]
# Each command, after those that lead up to it. They run in a copy of the demo's project.
COMMANDS = {
    "first-import": ["--store new.db import ../inputs/hr.dix --language hr"],
    "newer-import": [_ADD, _CHANGE, _NEWER],
    "corpus-add": ["corpus add ../inputs/texts"],
    "round": ["corpus add ../inputs/texts", "round"],
    "train": [_ADD, "train"],
    "copy": ["copy backup.db"],
    "add-from": ["add --from ../inputs/terms.csv"],
    "change": [_CHANGE],
    "retire": ["retire most"],
    "admit": [_NEWER, "admit bolnica"],
    "undo": ["undo 1"],
    "merge": _MERGE,
    "conflicts": [*_MERGE, "conflicts --keep theirs"],
    "queue": ["queue -o cards.xlsx"],
    "decide": ["queue --top 5 -o cards.csv", "fill-in cards.csv", "decide cards.csv"],
    "repair": ["import ../inputs/mixed.dix --replace hr.dix", "repair"],
    "link": ["segmenter link"],
    **{name: [f"export {name} -o out", _ADD, f"export {name} -o out"] for name in FORMATS},
    "sloleks": [
        "--store sl.db import ../inputs/sl.tsv --language sl",
        "--store sl.db export sloleks -o out",
    ],
    "segments": ["segmenter link", "export segments -o out"],
}
_STAMPS = {"stamp", "import_stamp", "earlier_stamps", "store_id", "inputs"}
_TIMES_AND_STAMPS = {*_STAMPS, "imported_at", "finished_at", "added_at", "made_at"}
_SCRATCH = ".lexforge-scratch"
_FILE_EVENTS = {"os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.chmod"}
# Imported once, by the process from which each command is forked.
_PRELOADED = [
    "alembic.command",
    "lexforge.cli",
    "lexforge.curation.rounds",
    "pytest",
    "sklearn.ensemble",
]


class Mishap(NamedTuple):
    signal: int = 0
    step: int = 0  # it comes before this SQL statement, commit or change to a folder
    seconds: float = 0  # or after this much CPU time
    largest_file: int = resource.RLIM_INFINITY


class Outcome(NamedTuple):
    status: int
    errors: str
    steps: int
    seconds: float


def run(folder: Path, command: str, mishap: Mishap = Mishap()) -> Outcome:  # noqa: B008
    """Run a command in a process of its own."""
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(_PRELOADED)
    (reader, writer), work = processes.Pipe(duplex=False), processes.RawArray("d", 2)
    process = processes.Process(target=_run_here, args=(folder, command, mishap, writer, work))
    process.start()
    writer.close()
    # The pipe ends only when no process holds it, so an orphaned worker would show as a hang.
    with reader, Path(f"/dev/fd/{reader.fileno()}").open(encoding="utf-8") as stream:
        errors = stream.read()
    process.join()
    assert "Traceback" not in errors and "Exception ignored" not in errors, errors
    return Outcome(process.exitcode, errors, int(work[0]), work[1])


def _run_here(folder: Path, command: str, mishap: Mishap, errors: Any, work: Any) -> None:
    os.chdir(folder)
    os.environ.pop("LEXFORGE_STORE", None)
    os.dup2(errors.fileno(), 2)
    sys.stdout, sys.stderr = Path(os.devnull).open("w"), os.fdopen(2, "w", buffering=1)  # noqa: SIM115
    signal.signal(signal.SIGINT, signal.default_int_handler)
    resource.setrlimit(resource.RLIMIT_FSIZE, (mishap.largest_file, resource.RLIM_INFINITY))
    steps = itertools.count(1)

    def step(*_: object) -> None:
        work[:] = next(steps), sum(os.times()[:2])
        if work[0] == mishap.step:
            os.kill(os.getpid(), mishap.signal)

    sa.event.listen(sa.Engine, "before_cursor_execute", step)
    sa.event.listen(sa.Engine, "commit", step)
    sys.addaudithook(lambda event, _: event in _FILE_EVENTS and step())
    signal.signal(signal.SIGPROF, lambda *_: os.kill(os.getpid(), mishap.signal))
    signal.setitimer(signal.ITIMER_PROF, mishap.seconds)
    cli.app.command("fill-in")(_fill_in)
    cli.app.command("repair")(_repair)
    sys.argv = ["lexforge", "--quiet", *shlex.split(command)]
    try:
        cli.main()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _fill_in(sheet: Path) -> None:
    """As a reviewer who takes every first candidate."""
    sheet.write_text(re.sub(r'(?m)^("[^"]*"),""', r'\1,"1"', sheet.read_text("utf-8")), "utf-8")


def _repair() -> None:
    """As the Audit screen does, for which there is no command."""
    with lexforge.Project() as project:
        next(x for x in lexforge.audit(project) if x.problem == "mixed-script").repair(
            project, "me"
        )


def tables_of(location: Path | str) -> dict[str, set[tuple[Any, ...]]]:
    """Every row of a whole store, without what differs from one run to the next."""
    store = Store(location)
    try:
        check_whole(store)
        with store.reading() as db:
            return {
                table.name: {
                    tuple(v for name, v in row._asdict().items() if name not in _TIMES_AND_STAMPS)
                    for row in db.execute(sa.select(table))
                    if row[0] not in _TIMES_AND_STAMPS
                }
                for table in schema.all_tables()
            }
    finally:
        store.close()


def state_of(folder: Path) -> dict[str, Any]:
    """Each store's rows, and each other file's bytes."""
    state: dict[str, Any] = {}
    for store in folder.glob("*.db"):  # first, since opening a store takes in its log
        with suppress(MissingStoreError):
            state[store.name] = tables_of(store)
    for path in folder.rglob("*"):
        name = str(path.relative_to(folder))
        if path.suffix == ".parquet" and _SCRATCH not in name:  # their rows come in any order
            rows = parts.read(path).collect().rows()
            if path.name.startswith("words-"):
                state[name.rpartition("-")[0]] = sorted(rows)
        elif path.suffix == ".xlsx" and _SCRATCH not in name:  # it holds the time of writing
            state[name] = list(read_lines(path))
        elif path.is_file() and path.suffix != ".db" and path.stat().st_size:
            state[name] = path.read_bytes()
    return state


class Trials:
    """One command, run again and again from the same start."""

    def __init__(self, demo: Path, name: str, place: Path) -> None:
        self.name, self.folder, self._start = name, place / "project", demo.with_name(name)
        *leading, self.command = COMMANDS[name]
        for left in (self.folder, self._start):
            shutil.rmtree(left, ignore_errors=True)
        shutil.copytree(demo, self.folder)
        _write_inputs(place / "inputs")
        for command in leading:
            assert not run(self.folder, command).status
        shutil.copytree(self.folder, self._start)
        self.before = state_of(self.folder)
        self.undisturbed = run(self.folder, self.command)
        assert not self.undisturbed.status, self.undisturbed.errors
        self.after = state_of(self.folder)
        assert self.after != self.before

    def stop(self, chance: random.Random, number: int, *, by_time: bool = False) -> str:
        steps, seconds = self.undisturbed[2:]
        mishap = Mishap(number, step=chance.randint(1, steps))
        if by_time:
            mishap = Mishap(number, seconds=chance.uniform(0.01, seconds))
        return self.suffer(mishap)

    def suffer(self, mishap: Mishap) -> str:
        self._reset()
        outcome = run(self.folder, self.command, mishap)
        assert outcome.status in (-mishap.signal, 0), (mishap, outcome)
        self._recover(mishap)
        return "stopped" if outcome.status else "finished"

    def fill_disk(self, room: int, *, really: bool = False) -> str:
        self._reset()
        filler = self.folder.with_name("filler")
        if really:
            filler.write_bytes(bytes(shutil.disk_usage(self.folder).free - room))
        mishap = Mishap() if really else Mishap(largest_file=room)
        outcome = run(self.folder, self.command, mishap)
        filler.unlink(missing_ok=True)
        assert not outcome.status or "Make room" in outcome.errors, (room, outcome)
        self._recover(mishap)
        return "refused" if outcome.status else "finished"

    def _reset(self) -> None:
        shutil.rmtree(self.folder)
        shutil.copytree(self._start, self.folder)

    def _recover(self, mishap: Mishap) -> None:
        state = state_of(self.folder)
        for name, content in state.items():
            if name.endswith(".db") and name in self.before:
                assert _work(content) in (_work(self.before[name]), _work(self.after[name])), mishap
            elif not (name == "new.db" and not content["lexemes"]):
                is_swept_later = _SCRATCH in name and mishap.signal == signal.SIGKILL
                is_whole = content in (self.before.get(name), self.after.get(name))
                assert is_whole or is_swept_later, (mishap, name)
        log, log_before = (each["lexforge.db"]["decisions"] for each in (state, self.before))
        # A copy is never made over another, and a decision is not made twice.
        if "backup.db" not in state and log == log_before:
            again = run(self.folder, self.command)
            assert not again.status, (mishap, again)
        state = state_of(self.folder)
        differing = [name for name in state | self.after if state.get(name) != self.after.get(name)]
        assert not differing, (mishap, differing)


def _work(tables: dict[str, Any]) -> list[Any]:
    """What must change all at once, or not at all."""
    return [tables[name] for name in ("lexemes", "paradigms", "decisions", "conflicts")]


def _write_inputs(folder: Path) -> None:
    if folder.exists():
        return
    (folder / "texts").mkdir(parents=True)
    dix = (SAMPLE / "hr.dix").read_text("utf-8")
    newer = dix.replace("prozor", "tumor").replace('lm="bolnica"', 'lm="bolnica" lang="sr"')
    (folder / "hr.dix").write_text(newer, "utf-8")
    mixed = dix.replace('"most"><i>most', '"mоst"><i>mоst')  # with a Cyrillic о
    (folder / "mixed.dix").write_text(mixed, "utf-8")
    rows = (f"{x}{a}\t{x}a\tSoze{c}\n" for x in ("hiš", "lip") for a, c in ("ai", "er", "ot"))
    (folder / "sl.tsv").write_text("".join(rows), "utf-8")
    (folder / "terms.csv").write_text("lemma,like,gender\nzaslon,prozor,\ntipka,,f\n", "utf-8")
    lines = (SAMPLE / "hr.txt").read_text("utf-8").splitlines(keepends=True)
    for number in range(3):
        text = "".join(lines[number::6]) + "Romobil, romobila i romobilom.\n"
        (folder / "texts" / f"{number}.txt").write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="COMMAND", default=sorted(COMMANDS))
    parser.add_argument("--trials", type=int, default=3, help="of each mishap and command")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--disk", type=Path)
    given = parser.parse_args()
    chance, total = random.Random(given.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as own, tempfile.TemporaryDirectory(dir=given.disk) as place:
        (demo := Path(own, "demo")).mkdir()
        assert not run(demo, "demo").status
        for name in given.names:
            trials, ends = Trials(demo, name, Path(place)), Counter[str]()
            for number in range(given.trials):
                ends.update(trials.stop(chance, each, by_time=number % 2 == 1) for each in SIGNALS)
                room = int(2 ** chance.uniform(12, 20))
                ends[trials.fill_disk(room, really=bool(given.disk))] += 1
            print(f"{name:20} {dict(sorted(ends.items()))}", flush=True)
            total += ends
    print(f"{'all':20} {dict(sorted(total.items()))}")


if __name__ == "__main__":
    main()
