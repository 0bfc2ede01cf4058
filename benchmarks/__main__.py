"""Time every feature as a command, in Python and in the workbench, beside its peer.

python -m benchmarks [FEATURE...] [--sizes small,usual,large,slovene] [--ways command,python,peer]

A FEATURE is the start of a name, such as "export". The result is a Markdown table of seconds.
"""

import argparse
import os
import shlex
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks.features import FEATURES, Feature, time_calls
from benchmarks.screens import time_screens
from benchmarks.timing import LEXFORGE, apart, measure
from benchmarks.workloads import SHARES, WORDS_OF, language_of, write_workload

# A figure for each feature and column.
Figures = dict[tuple[str, str], float]
COLUMNS = ("command", "its MB", "Python", "workbench", "peer")


def in_a_shell(name: str, command: str) -> tuple[float, float]:
    cost = apart(measure, ["sh", "-c", f"exec {command}"])
    print(f"{name}: {cost}, {cost.processor_seconds:.2f} s of CPU", file=sys.stderr)
    return cost.seconds, cost.peak_megabytes


def as_commands(features: list[Feature]) -> Figures:
    found = {}
    for name, command, *_ in features:
        if command:
            figures = in_a_shell(name, f"{shlex.join(LEXFORGE)} {command}")
            found[name, "command"], found[name, "its MB"] = figures
    return found


def by_peers(features: list[Feature]) -> Figures:
    peers = {each.name: each.peer for each in features if each.peer}
    # One peer may stand beside two features.
    seconds = {peer: in_a_shell("peer", peer)[0] for peer in dict.fromkeys(peers.values())}
    return {(name, "peer"): seconds[peer] for name, peer in peers.items()}


def in_the_workbench(_: list[Feature]) -> Figures:
    as_commands([each for each in FEATURES if each.is_needed or each.name == "round"])
    timed = time_screens(Path("lexforge.db"))
    return {(name, "workbench"): seconds for name, seconds in timed.items()}


def in_python(features: list[Feature]) -> Figures:
    timed = apart(time_calls, [each.name for each in features])
    return {(name, "Python"): seconds for name, seconds in timed.items()}


WAYS = {
    "command": as_commands,
    "workbench": in_the_workbench,
    "python": in_python,
    "peer": by_peers,
}


def time_size(inputs: Path, features: list[Feature], ways: list[str]) -> Figures:
    found: Figures = {}
    with tempfile.TemporaryDirectory(dir=inputs.parent) as folder, chdir(folder):
        for path in inputs.iterdir():
            Path(path.name).symlink_to(path)
        for way in ways:
            found |= WAYS[way](features)
    return found


def print_table(sizes: dict[str, Figures]) -> None:
    def cell(name: str, column: str) -> str:
        figures = [found.get((name, column)) for found in sizes.values()]
        return " / ".join(map(rounded, figures)) if any(figures) else ""

    def rounded(x: float | None) -> str:
        return "-" if x is None else f"{x:,.0f}" if x >= 10 else f"{x:.{1 if x >= 1 else 2}f}"

    print(f"| {' / '.join(sizes)} | {' | '.join(COLUMNS)} |\n|---{'|---' * len(COLUMNS)}|")
    for name, *_ in FEATURES:
        if any(cells := [cell(name, column) for column in COLUMNS]):
            print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", default=[""], metavar="FEATURE")
    parser.add_argument("--sizes", default=",".join(SHARES))
    parser.add_argument("--ways", default=",".join(WAYS))
    parser.add_argument("--folder", type=Path, help="where to keep the inputs between runs")
    options = parser.parse_args()
    wanted = tuple(options.features)
    features = [each for each in FEATURES if each.is_needed or each.name.startswith(wanted)]
    os.environ.pop("LEXFORGE_STORE", None)
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])  # for the peers
    sizes = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes.split(","):
            inputs = (options.folder or Path(scratch)).resolve() / size
            write_workload(size, inputs)
            os.environ.update(WORDS_OF[language := language_of(size)])
            possible = [each for each in features if each.only_in in ("", language)]
            sizes[size] = time_size(inputs, possible, options.ways.split(","))
    print_table(sizes)


if __name__ == "__main__":
    main()
