"""Import, expansion, one-word analysis and a diff of a dix, beside lttoolbox, as whole processes.

    python -m benchmarks.dix LEXICON.dix --language hr --word kućama --like kuća

It also checks our expansion against lt-expand's.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from benchmarks.timing import LEXFORGE, Cost, measure


def time_round(dix: Path, language: str, word: str, like: str, folder: Path) -> dict[str, Cost]:
    """Each command once, on a new store, so that nothing is warmed up by an earlier round."""
    ours = (*LEXFORGE, "--store", folder / "lexforge.db")
    return {
        "lt-comp": measure(["lt-comp", "lr", dix, folder / "lr.bin"]),
        "import": measure([*ours, "import", dix, "--language", language]),
        "lt-expand": measure(["lt-expand", dix], folder / "theirs.txt"),
        "export expanded": measure([*ours, "export", "expanded", "-o", folder / "ours.txt"]),
        "analyze": measure([*ours, "analyze", word]),
        "add": measure([*ours, "add", f"{like[0]}{like}", "--like", like]),
        "export diff": measure([*ours, "export", "diff", "-o", folder / "new.diff"]),
    }


def compare_expansions(ours: Path, theirs: Path) -> str:
    def two_way(path: Path, one_way: Counter[bytes]) -> Iterator[bytes]:
        with path.open("rb") as lines:
            for line in lines:
                if b":>:" in line or b":<:" in line:
                    one_way[line] += 1
                else:
                    yield line

    our_rest: Counter[bytes] = Counter()
    their_rest: Counter[bytes] = Counter()
    pairs = zip_longest(two_way(ours, our_rest), two_way(theirs, their_rest))
    equal = Counter(our_line == their_line for our_line, their_line in pairs)
    return (
        f"two-way lines: {equal[True]:,} equal, {equal[False]:,} different; one-way lines: "
        f"{(their_rest - our_rest).total():,} only in lt-expand, "
        f"{(our_rest - their_rest).total():,} only in ours"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dix", type=Path)
    parser.add_argument("--language", default="hr")
    parser.add_argument("--word", default="kućama")
    parser.add_argument("--like", default="kuća", help="a lemma with no homonym")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    rounds = []
    for number in range(1, arguments.rounds + 1):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            rounds.append(
                time_round(
                    arguments.dix, arguments.language, arguments.word, arguments.like, folder
                )
            )
            if number == arguments.rounds:
                print(compare_expansions(folder / "ours.txt", folder / "theirs.txt"))
    median = {name: sorted(x[name] for x in rounds)[len(rounds) // 2] for name in rounds[0]}
    for name, cost in median.items():
        print(f"{name:16} {cost}")
    for ours, theirs in (("import", "lt-comp"), ("export expanded", "lt-expand")):
        print(f"{ours} is {median[theirs].seconds / median[ours].seconds:.2f}x {theirs}")


if __name__ == "__main__":
    main()
