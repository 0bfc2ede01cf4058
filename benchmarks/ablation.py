"""What each part of the ranker earns: python -m benchmarks.ablation TASK FOLDER [PART...]

TASK is a language of benchmarks.real_words, or a task of benchmarks.prediction with its tuning
seed. The ranker is trained anew without each part, on half of the usual examples.
"""

import argparse
import subprocess
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import lexforge
from benchmarks import prediction, real_words
from lexforge.ranking import adaptation, choices, context_model, scorer, training
from lexforge.ranking.reports import Reporter


def without_features(*starts: str) -> AbstractContextManager[Any]:
    tabulate = choices._choices

    def fewer(lists: Any, prior: Any, features: Any, compared: Any) -> Any:
        kept = {name: column for name, column in features.items() if not name.startswith(starts)}
        return tabulate(lists, prior, kept, [name for name in compared if name in kept])

    return patch.object(choices, "_choices", fewer)


PARTS = {
    "nothing": nullcontext(),
    "contexts": patch.object(context_model, "_FEWEST_EXAMPLES", 10**9),
    "self-training": patch.object(training, "_CORPUS_EXAMPLES", 0),
    "network": patch.object(scorer, "_NETWORK_WEIGHT", 0),
    "adaptation": patch.object(adaptation.Adaptation, "applied", lambda _, chances, *__: chances),
    "learning": patch.object(training, "FEWEST_LEXEMES", 10**9),
    "relatives": without_features("cue_", "prefixed_", "continu"),
}


def score(task: str, folder: Path) -> None:
    words = (folder / "queries.txt").read_text("utf-8").split()
    answers = folder / "predicted.jsonl"
    with lexforge.Project(folder / "lexforge.db") as project:
        lines = map(Reporter(project).json_line, lexforge.train(project).predict(words, top=3))
        answers.write_text("".join(lines), "utf-8")
        project.build_path("ranker.npz").unlink()  # so that nothing else answers with it
    if task in prediction.TASKS:
        subprocess.run([*prediction.JUDGE, "score", folder, answers], check=True)
    else:
        subprocess.run([*real_words.JUDGE, "score", folder], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=[*real_words.LANGUAGES, *prediction.TASKS])
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    options = parser.parse_args()
    task, folder = options.task, options.folder
    if task in prediction.TASKS:
        prediction.prepare(task, "2", folder)
    else:
        real_words.prepare(task, folder)
        real_words.answer("explain", folder)
    training._EXAMPLES //= 2
    training._CORPUS_EXAMPLES //= 2
    for name in options.parts or PARTS:
        print(f"== without {name}", flush=True)
        with PARTS[name]:
            score(task, folder)


if __name__ == "__main__":
    main()
