"""A round after one decision against a whole one, and training on busy cores against idle ones.

python -m benchmarks.rounds FOLDER [--language hr] [--busy]

The folder keeps the store and its ranker between runs.
"""

import argparse
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks.timing import LEXFORGE, SHARED, Cost, apart, measure
from benchmarks.workloads import DICTIONARIES, write_dictionary
from lexforge import Project
from lexforge.curation.bulk import best_of
from lexforge.curation.cards import next_card
from lexforge.curation.verdicts import decide
from lexforge.discovery import Kind

DECISIONS = 5


def lexforge(folder: Path, *arguments: str | Path) -> Cost:
    return measure([*LEXFORGE, "--store", folder / "lexforge.db", *arguments])


def prepare(folder: Path, language: str) -> None:
    if not (folder / "lexforge.db").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_dictionary(folder / "lexicon.dix", language)
        lexforge(folder, "import", folder / "lexicon.dix", "--language", language)
        lexforge(folder, "corpus", "add", *SHARED.glob(f"data/text/{language}-*.txt.xz"))
    lexforge(folder, "predict", "a")  # trains, unless the ranker is there


def accept_a_card(folder: Path) -> str:
    with Project(folder / "lexforge.db") as project:
        card = next_card(project, "reviewer", [Kind.NEW])
        assert card
        return decide(project, "reviewer", card.item, best_of(card.item)).word


def rounds(trained: Path) -> None:
    folder = shutil.copytree(trained, trained.with_name("run"))
    try:
        print(f"whole round: {(whole := lexforge(folder, 'round'))}")
        for _ in range(DECISIONS):
            word, cost = apart(accept_a_card, folder), lexforge(folder, "round")
            share = cost.seconds / whole.seconds
            print(f"after accepting {word}: {cost}, {share:.0%} of the whole")
    finally:
        shutil.rmtree(folder)


def training(folder: Path) -> None:
    idle = lexforge(folder, "train")
    with ExitStack() as stack:
        for _ in range(os.cpu_count() or 1):
            spinning = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", "while True: 0"])
            )
            stack.callback(spinning.kill)
        busy = lexforge(folder, "train")
    for name, cost in (("idle", idle), ("busy", busy)):
        print(f"train on {name} cores: {cost}, {cost.processor_seconds:.0f} s of CPU")
    print(f"CPU time, busy against idle: {busy.processor_seconds / idle.processor_seconds:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="hr", choices=DICTIONARIES)
    parser.add_argument("--busy", action="store_true", help="time training, and not rounds")
    arguments = parser.parse_args()
    prepare(folder := arguments.folder / arguments.language, arguments.language)
    (training if arguments.busy else rounds)(folder)


if __name__ == "__main__":
    main()
