"""How well and how fast unknown words are sorted: python -m benchmarks.triage [--seed N]

Real words are the held-out lexemes of the hr-grown task; misspellings come from Croatian tweets.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import lexforge
from benchmarks.timing import SHARED
from lexforge.discovery import NOISE


def misspellings() -> list[list[str]]:
    lines = (SHARED / "data/evidence/hr-misspellings.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


def report_misspellings(project: lexforge.Project) -> None:
    cases = misspellings()
    verdicts = lexforge.explain(project, [written for written, _, _ in cases])
    right = Counter(
        kind
        for (_, standard, kind), verdict in zip(cases, verdicts, strict=True)
        if verdict.suggestion == standard
    )
    for kind, total in Counter(kind for _, _, kind in cases).items():
        print(f"right suggestion, {kind}: {right[kind] / total:.1%} of {total}")


def report(project: lexforge.Project, real_words: list[str]) -> None:
    kinds = Counter(word.kind for word in lexforge.explain(project, real_words))
    kept = 1 - sum(kinds[kind] for kind in NOISE) / len(real_words)
    print(f"real words not called noise: {kept:.1%} of {len(real_words)}")
    print("  " + ", ".join(f"{kind} {count}" for kind, count in kinds.most_common()))

    report_misspellings(project)

    started = time.perf_counter()
    listed = lexforge.unknown_words(project, 100_000, noise=True).words
    print(f"triage of {len(listed):,} words: {time.perf_counter() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    seed = parser.parse_args().seed
    with tempfile.TemporaryDirectory() as name:
        task = Path(name)
        judge = SHARED / "judges/paradigms.py"
        subprocess.run(
            [sys.executable, judge, "prepare", "hr-grown", task, "--seed", seed], check=True
        )
        lexforge.import_lexicon([task / "lexicon.dix"], language="hr", store=task / "hr.db")
        with lexforge.Project(task / "hr.db") as project:
            lexforge.add_corpus(project, [task / "evidence.tsv"])
            report(project, (task / "queries.txt").read_text("utf-8").split())
            # Triage is more careful with a word that the corpus has, since it would hide it.
            added = "".join(f"{written}\t1\n" for written, _, _ in misspellings())
            (task / "misspelt.tsv").write_text(added, "utf-8")
            lexforge.add_corpus(project, [task / "misspelt.tsv"])
            print("with each misspelling in the corpus once more:")
            report_misspellings(project)


if __name__ == "__main__":
    main()
