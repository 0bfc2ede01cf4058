"""Would a model of names help a round to tell names from new words?

    python -m benchmarks.names FOLDER

The words are those of the Croatian dev text that triage calls `name` or `new`. The model is the
`names` run of benchmarks.taggers, in the same FOLDER. It tags each word's sentences, which stand
for its concordance lines, and the majority decides. So does the majority of the gold annotation.
"""

import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from scipy.stats import binomtest

import lexforge
from benchmarks.taggers import DATA, Bench
from lexforge.discovery import Kind
from lexforge.files.conllu import read_conllu

SIGNS = {
    "PROPN": lambda word: word.upos == "PROPN",
    "NER": lambda word: word.get_misc("NER") != "O",
}


def majorities(sentences, is_name):
    """For each word in lower case, whether it is a name more often than not."""
    balance = defaultdict(int)
    for word in (word for sentence in sentences for word in sentence.words):
        balance[word.form.lower()] += 1 if is_name(word) else -1
    return {form: votes > 0 for form, votes in balance.items()}


def by_rule(project, forms):
    found = lexforge.explain(project, forms)
    kept = (word for word in found if word.kind in (Kind.NAME, Kind.NEW))
    return {word.form.lower(): word.kind == Kind.NAME for word in kept}


def report(rule, gold, predicted):
    for sign, is_name in SIGNS.items():
        truth, votes = majorities(gold, is_name), majorities(predicted, is_name)
        wrong = {form for form in rule if rule[form] != truth[form]}
        names = sum(truth[form] for form in rule)
        print(f"  by {sign}: {names} names in {len(rule)} words; the rule errs on {len(wrong)}")
        for way, decided in (
            ("votes alone", votes),
            ("a name only if both say so", {form: rule[form] and votes[form] for form in rule}),
            ("a name if either says so", {form: rule[form] or votes[form] for form in rule}),
        ):
            errors = {form for form in rule if decided[form] != truth[form]}
            mended, spoilt = len(wrong - errors), len(errors - wrong)
            p = binomtest(mended, mended + spoilt).pvalue if mended + spoilt else 1
            print(f"    {way}: {len(errors)} ({mended} mended, {spoilt} spoilt, p = {p:.2g})")


def main(folder):
    bench = Bench(Path(folder))
    gold = list(read_conllu(bench.treebank("hr-dev")))
    predicted = list(read_conllu(bench.output("names", "hr-dev")))
    forms = sorted({word.form for sentence in gold for word in sentence.words})
    with tempfile.TemporaryDirectory() as name:
        text = Path(name, "dev.txt")
        text.write_text("\n".join(sentence.comment("text") for sentence in gold), "utf-8")
        with lexforge.Project(shutil.copy(bench.store("hr"), name)) as project:
            for corpus in (text, DATA / "evidence/hr.tsv.xz"):
                lexforge.add_corpus(project, [corpus])
                print(f"with {corpus.name} counted")
                report(by_rule(project, forms), gold, predicted)


if __name__ == "__main__":
    main(*sys.argv[1:])
