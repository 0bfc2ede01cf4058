"""What `python -m benchmarks` times: each feature as a command, in Python, and by its peer.

They run in this order, in a folder with the files and the variables of `workloads.py`.
"""

import shlex
import sys
import time
from collections import deque
from collections.abc import Callable
from os import environ
from pathlib import Path
from typing import NamedTuple

import lexforge
from benchmarks.counting import DUCKDB
from lexforge import Project, ranking, tagging
from lexforge.curation import activity, browsing, bulk, cards, verdicts
from lexforge.discovery import Kind
from lexforge.exporters import FORMATS
from lexforge.formats.dix.writing import dix_diff
from lexforge.segmentation import formats, linking, options, segmenter
from lexforge.store.copying import copy_store

UDPIPE = f"{sys.executable} -m benchmarks.udpipe_peer"
SCRIPTS_STORE = "script.db"
TREEBANK = Path("treebank.conllu")


class Feature(NamedTuple):
    name: str
    command: str | None  # what follows `lexforge` in a shell
    python: Callable[[Project], object]
    peer: str | None = None  # a shell command
    is_needed: bool = False  # by features that come later
    only_in: str = ""  # a language


def words() -> list[str]:
    return Path("words.txt").read_text("utf-8").split()


def predict_a_word(project: Project) -> object:
    return list(ranking.predict(project, [environ["UNKNOWN"]]))


def accept_a_card(project: Project) -> None:
    card = cards.next_card(project, "reviewer")
    assert card
    verdict = verdicts.Verdict.accept(card.options[0].candidate.lexeme)
    verdicts.decide(project, "reviewer", card.item, verdict)


def change_a_form(project: Project) -> None:
    lemma = environ["NEW"]
    lexforge.change(project, lemma, replace=(lemma[:-1] + "e", lemma + "h"))


def write_cards(project: Project) -> None:
    lexforge.write_sheet(project, lexforge.queued_items(project, 1000), "scripts-cards.xlsx")


def merge_into_the_copy(_: Project) -> None:
    with Project("scripts-copy.db") as copy:
        lexforge.merge(copy, SCRIPTS_STORE)


def exporting(name: str) -> Feature:
    path = FORMATS[name].file_name
    return Feature(
        f"export {name}",
        f"export {name} -o out-{path}",
        lambda project: lexforge.export(project, name, f"out-{path}"),
        "lt-expand lexicon.dix peer.txt" if name == "expanded" else None,
        only_in="sl" * (name == "sloleks"),
    )


def tagging_with(kind: str) -> list[Feature]:
    model, chosen = Path(f"{kind}.tagger"), tagging.TrainingOptions(kind=kind, passes=1)

    def tag(project: Project) -> None:
        deque(map(str, tagging.load_tagger(model, project).tag_file(Path("text.conllu"))), 0)

    return [
        Feature(
            f"tagger train {kind}",
            f"tagger train {TREEBANK} --kind {kind} --passes 1 -o {model}",
            lambda project: tagging.train_tagger([TREEBANK], project, chosen).save(model),
            f"{UDPIPE} train {TREEBANK} peer.udpipe 1 0",
        ),
        Feature(
            f"tagger tag {kind}",
            f"tagger tag {model} text.conllu",
            tag,
            f"{UDPIPE} tag peer.udpipe text.conllu",
        ),
    ]


def train_segmenter(project: Project) -> None:
    examples = formats.read_segmentations(Path("segments.tsv"))
    trained = segmenter.train_segmenter(
        examples, options.SegmenterOptions(epochs=1), project.lexicon()
    )
    trained.save(Path("segmenter"))


FEATURES = [
    Feature(
        "import",
        "import lexicon.dix --language $CODE",
        lambda _: lexforge.import_lexicon(
            ["lexicon.dix"], language=environ["CODE"], store=SCRIPTS_STORE
        ),
        "lt-comp lr lexicon.dix peer.bin",
        is_needed=True,
    ),
    Feature("analyze a word", "analyze $FORM", lambda p: lexforge.analyze(p, [environ["FORM"]])),
    Feature(
        "analyze a list",
        "analyze --format jsonl < words.txt",
        lambda project: lexforge.analyze(project, words()),
        "lt-proc peer.bin words.txt",
    ),
    Feature(
        "inflect", "inflect $LEMMA", lambda project: lexforge.inflect(project, environ["LEMMA"])
    ),
    Feature("check", "check", lexforge.check),
    Feature(
        "corpus add",
        "corpus add corpus.txt",
        lambda project: lexforge.add_corpus(project, ["corpus.txt"]),
        shlex.join([sys.executable, "-c", DUCKDB, "corpus.txt"]),
        is_needed=True,
    ),
    Feature("status", "status", lexforge.coverage),
    Feature("oov", "oov --top 1000", lambda project: lexforge.unknown_words(project, 1000)),
    Feature(
        "explain a word",
        "explain $SLIP",
        lambda project: lexforge.explain(project, [environ["SLIP"]]),
    ),
    Feature("train", "train", lexforge.train),
    Feature("predict a word", "predict $UNKNOWN", predict_a_word),
    Feature(
        "predict a list",
        "predict --format jsonl < words.txt",
        lambda project: deque(ranking.predict(project, words()), 0),
    ),
    Feature("evaluate", "evaluate", ranking.evaluate),
    Feature("round", "round", lexforge.run_round),
    Feature("round, nothing new", "round", lexforge.run_round),
    Feature(
        "add",
        "add $NEW --like $LEMMA",
        lambda project: lexforge.add_lexeme(project, environ["NEW"], like=environ["LEMMA"]),
        is_needed=True,
    ),
    Feature("predict after add", "predict $UNKNOWN", predict_a_word),
    Feature("round after add", "round", lexforge.run_round),
    Feature("review, starting", None, lambda _: Project(SCRIPTS_STORE).lexicon().analyze("a")),
    Feature("review a card", None, accept_a_card),
    Feature("review in bulk", None, lambda p: next(bulk.likely_items(p, [Kind.NEW], 0.9), None)),
    Feature("review a search", None, lambda project: browsing.search(project, "uli", 200)),
    Feature("review the progress", "decisions", activity.measure_activity),
    Feature("review the diff", None, dix_diff),
    Feature("queue", "queue --top 1000 -o cards.xlsx", write_cards),
    Feature("audit", "audit", lexforge.audit),
    Feature("find", "find 'ica$'", lambda project: lexforge.find(project, "ica$")),
    Feature("copy", "copy copy.db", lambda p: copy_store(p.store, "scripts-copy.db")),
    Feature("add a list", "add --from lemmas.tsv", lambda p: lexforge.add_from(p, "lemmas.tsv")),
    Feature("change", "change $NEW --replace ${NEW%a}e ${NEW}h", change_a_form),
    Feature("retire", "retire $NEW", lambda p: lexforge.retire(p, environ["NEW"])),
    Feature("copy, merging into it", "--store copy.db merge lexforge.db", merge_into_the_copy),
    *(exporting(name) for name in FORMATS if name != "segments"),
    *tagging_with("crf"),
    *tagging_with("neural"),
    Feature(
        "tagger evaluate",
        f"tagger evaluate {TREEBANK} {TREEBANK}",
        lambda project: tagging.evaluate_tagger(TREEBANK, TREEBANK, project),
    ),
    Feature(
        "segmenter train", "segmenter train segments.tsv --passes 1 -o segmenter", train_segmenter
    ),
    Feature(
        "segmenter segment",
        "segmenter segment segmenter --format jsonl < words.txt",
        lambda p: segmenter.load_segmenter("segmenter").segment(words(), p.lexicon()),
    ),
    Feature(
        "segmenter link",
        "segmenter link segmenter",
        lambda p: linking.link_model(p, segmenter.load_segmenter("segmenter"), "segmenter"),
    ),
]


def time_calls(names: list[str]) -> dict[str, float]:
    """As in a script: a store of its own, and one `Project` for all calls."""
    found = {}
    with Project(SCRIPTS_STORE, create=True) as project:
        for feature in FEATURES:
            if feature.name in names:
                started = time.perf_counter()
                feature.python(project)
                found[feature.name] = time.perf_counter() - started
    return found
