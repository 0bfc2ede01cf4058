"""Prediction on words that dictionaries really lack: python -m benchmarks.real_words [LANGUAGE...]

The judge takes the words of a treebank that lt-proc does not know, and scores the answers of the
command line by the treebank's labels. `evaluate --against` follows, and should agree with it.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.prediction import command
from benchmarks.timing import SHARED, measure

JUDGE = (sys.executable, SHARED / "judges/real_words.py")
LANGUAGES = ("hr", "sl", "pl", "uk", "fr")


def prepare(language: str, folder: Path) -> None:
    if not (folder / "gold.json").exists():
        subprocess.run([*JUDGE, "prepare", language, folder], check=True)
    if not (folder / "lexforge.db").exists():
        measure([*command(folder), "import", folder / "lexicon.dix", "--language", language])
        measure([*command(folder), "corpus", "add", folder / "text"])


def answer(verb: str, folder: Path) -> None:
    queries = (folder / "queries.txt").read_text("utf-8").split()
    asking = [*command(folder), verb, "--format", "jsonl", "--", *queries]
    print(f"{verb}: {measure(asking, folder / f'{verb}ed.jsonl')}", flush=True)


def accuracy(language: str, folder: Path) -> None:
    print(f"train: {measure([*command(folder), 'train'])}", flush=True)
    answer("explain", folder)
    answer("predict", folder)
    subprocess.run([*JUDGE, "score", folder], check=True)
    parts = (SHARED / f"data/tagged/{language}-{part}.conllu.xz" for part in ("train", "dev"))
    against = [f"--against={part}" for part in parts if part.exists()]
    subprocess.run([*command(folder), "evaluate", *against], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help=", ".join(LANGUAGES))
    parser.add_argument("--folder", type=Path, help="keep the tasks and their stores here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for language in options.languages or LANGUAGES:
            print(f"== {language}", flush=True)
            folder = (options.folder or Path(scratch)) / language
            prepare(language, folder)
            accuracy(language, folder)


if __name__ == "__main__":
    main()
