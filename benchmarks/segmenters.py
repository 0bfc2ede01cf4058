"""Accuracy and speed of the segmenters on the Russian and Czech data.

python -m benchmarks.segmenters TASK FOLDER [PASSES]

The tasks are ru, cs, roots, roots-cnn, bert, boundary, unsupervised and speed.

Models are kept in FOLDER; `speed` uses the one that `ru` left there. PASSES shortens the
training.
"""

import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.timing import LEXFORGE, SHARED, measure
from lexforge.project import Project
from lexforge.segmentation.evaluation import folds_of, predict, score, unseen_in
from lexforge.segmentation.formats import read_segmentations
from lexforge.segmentation.options import SegmenterKind, SegmenterOptions, Split
from lexforge.segmentation.segmenter import train_segmenter

SHOWN = ("word_accuracy", "letter_accuracy", "boundary_f1", "root_boundary_f1", "morph_f1")


def data(name):
    return read_segmentations(SHARED / f"data/segmented/{name}.tsv.xz")


def trained(words, options):
    started = time.process_time()
    segmenter = train_segmenter(words, options)
    print(f"{options.kind}: {len(words):,} words, {time.process_time() - started:.0f} CPU seconds")
    return segmenter


def report(name, pairs):
    scores = score(pairs)
    figures = ", ".join(f"{each} {scores[each]:.2f}" for each in SHOWN if each in scores)
    print(f"  {name} ({len(pairs):,} words): {figures}", flush=True)


def report_both_ways(name, segmenter, gold):
    report(name, predict(segmenter, gold))
    report(f"{name}, as relatives", predict(segmenter, gold, None, [each.word for each in gold]))


def russian(folder, default):
    segmenter = trained(data("ru-train"), default)
    segmenter.save(folder / "ru.segmenter")
    report_both_ways("ru-test", segmenter, data("ru-test"))


def czech(folder, default):
    training = data("cs-train")
    segmenter = trained(training, default)
    segmenter.save(folder / "cs.segmenter")
    report_both_ways("cs-dev", segmenter, data("cs-dev"))
    report_both_ways("cs-test", segmenter, data("cs-test"))
    report_both_ways("unseen in cs-test", segmenter, unseen_in(training, data("cs-test")))


def roots(kind, _, options):
    training, test = next(folds_of(data("ru-train") + data("ru-test"), 5, Split.ROOT))
    report_both_ways("new roots", trained(training, options._replace(kind=kind)), test)


def pretrained(kind, folder, options):
    segmenter = trained(data("cs-train"), options._replace(kind=kind))
    report("cs-dev", predict(segmenter, data("cs-dev")))
    segmenter.save(folder / f"cs-{kind}.segmenter")


def russian_store(folder):
    if not (store := folder / "ru.db").exists():
        source = SHARED / "data/lexicons/apertium-rus.dix.xz"
        measure([*LEXFORGE, "--store", store, "import", source, "--language", "ru"])
    return store


def unsupervised(folder, _):
    """With apertium-rus, and with bare Czech words in place of a lexicon."""
    options = SegmenterOptions(SegmenterKind.UNSUPERVISED)
    with Project(russian_store(folder)) as project:
        segmenter = train_segmenter([], options, project.lexicon())
        report("ru-test", predict(segmenter, data("ru-test"), project.lexicon()))
    report("cs-dev", predict(trained(data("cs-train"), options), data("cs-dev")))


def speed(folder, _):
    """Whole commands, on the test words and on the training words with letters in front."""
    words = [each.word for each in data("ru-test")]
    words += [prefix + each.word for prefix in ("о", "за", "не") for each in data("ru-train")]
    command = ["segmenter", "segment", folder / "ru.segmenter", "--format", "jsonl"]
    for store in ([], ["--store", russian_store(folder)]):
        for size in (1, 4000, 100_000):
            (folder / "words.txt").write_text("\n".join(words[:size]), "utf-8")
            piped = ["sh", "-c", 'exec "$@" < "$0"', folder / "words.txt"]
            cost = measure([*piped, *LEXFORGE, *store, *command])
            print(f"{size:,} words, {'with' if store else 'no'} lexicon: {cost}")


TASKS = {
    "ru": russian,
    "cs": czech,
    "roots": partial(roots, SegmenterKind.DEFAULT),
    "roots-cnn": partial(roots, SegmenterKind.CNN),
    "bert": partial(pretrained, SegmenterKind.BERT),
    "boundary": partial(pretrained, SegmenterKind.BOUNDARY),
    "unsupervised": unsupervised,
    "speed": speed,
}

if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    passes = int(sys.argv[3]) if sys.argv[3:] else None
    TASKS[sys.argv[1]](Path(sys.argv[2]), SegmenterOptions(epochs=passes))
