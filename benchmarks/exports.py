"""The exports: their speed, how well they agree with gold corpora, and what consumers gain.

python -m benchmarks.exports speed LEXICON.dix [--formats triples,hrlex]
python -m benchmarks.exports gold|spacy|udpipe
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import polars as pl

from benchmarks.timing import LEXFORGE, SHARED, measure
from corpora.spelling import has_capitals_of
from lexforge import Project, add_corpus, export, import_lexicon
from lexforge.exporters import ExportOptions
from lexforge.files.conllu import Word, read_conllu

DATA = SHARED / "data"
CORPUS = [DATA / "text" / f"hr-{name}.txt.xz" for name in ("hplt2-web", "parlamint2016")]
UDPIPE_SENTENCES = 1000
UDPIPE_PASSES = 3


def treebank(name: str) -> Path:
    return DATA / "tagged" / f"{name}.conllu.xz"


def words_of(path: Path) -> list[Word]:
    return [word for sentence in read_conllu(path) for word in sentence.words]


def imported(folder: Path, lexicon: str = "hbs.metadix", language: str = "hr") -> Project:
    store = folder / f"{language}.db"
    import_lexicon([DATA / f"lexicons/apertium-{lexicon}.xz"], language=language, store=store)
    return Project(store)


def gold_agreement(triples: Path, gold: Path) -> dict[str, float]:
    """Judge an exported file by itself. A token is known if it is listed, perhaps in lower case."""
    tokens = Counter((word.form, word.lemma, word.xpos) for word in words_of(gold))
    small = {form.lower() for form, *_ in tokens}
    rows = pl.scan_csv(
        triples,
        separator="\t",
        quote_char=None,
        has_header=False,
        schema=dict.fromkeys(["form", "lemma", "msd"], pl.String),
    )
    readings = defaultdict(set)
    for row in rows.filter(pl.col("form").str.to_lowercase().is_in(small)).collect().iter_rows():
        readings[row[0].lower()].add(row)
    sums: Counter[str] = Counter()
    for (form, lemma, msd), count in tokens.items():
        if listed := {x[1:] for x in readings[form.lower()] if has_capitals_of(form, x[0])}:
            msds = {each for _, each in listed}
            sums["known"] += count
            sums["gold MSD"] += count * (msd in msds)
            sums["gold MSD and lemma"] += count * ((lemma, msd) in listed)
            sums["MSDs per token"] += count * len(msds)
    known = sums.pop("known")
    return {"known": known / tokens.total()} | {name: n / known for name, n in sums.items()}


def speed(folder: Path, dix: Path, formats: list[str]) -> None:
    ours = (*LEXFORGE, "--store", folder / "lexforge.db")
    measure([*ours, "import", dix, "--language", "hr"])
    measure([*ours, "corpus", "add", *CORPUS])
    peer = measure(["lt-expand", dix], folder / "expanded")
    print(f"lt-expand, before any mapping: {peer}")
    for name in formats:
        cost = measure([*ours, "export", name, "-o", folder / name])
        print(f"export {name}: {cost}, {peer.seconds / cost.seconds:.2f}x lt-expand")


def gold(folder: Path) -> None:
    hbs, slv = imported(folder), imported(folder, "slv.dix", "sl")
    for project, language, names in (
        (hbs, "hr", ["hr-dev", "hr-test"]),
        (hbs, "sr", ["sr-test"]),
        (slv, "sl", ["sl-dev"]),
    ):
        report = export(project, "triples", folder / "triples", ExportOptions(language))
        print(f"{language}: {report.count:,} rows, left out {dict(report.skipped.most_common(3))}")
        for name in names:
            figures = gold_agreement(folder / "triples", treebank(name))
            print(f"  {name}:", ", ".join(f"{key} {value:.4f}" for key, value in figures.items()))


def spacy_lemmas(folder: Path) -> None:
    import spacy
    from spacy.lookups import Lookups
    from spacy.tokens import Doc

    project = imported(folder)
    add_corpus(project, CORPUS)
    export(project, "spacy", folder / "table.json")
    lookups = Lookups()
    lookups.add_table("lemma_lookup", json.loads((folder / "table.json").read_bytes()))
    nlp = spacy.blank("hr")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize(lookups=lookups)
    words = words_of(treebank("hr-dev"))
    tokens = nlp(Doc(nlp.vocab, [word.form for word in words]))
    right = sum(token.lemma_ == word.lemma for token, word in zip(tokens, words, strict=True))
    unchanged = sum(word.form == word.lemma for word in words)
    print(f"hr-dev lemmas: {right / len(words):.2%}; with no table {unchanged / len(words):.2%}")


def udpipe(folder: Path) -> None:
    export(imported(folder), "udpipe", folder / "dictionary")
    sentences = islice(read_conllu(treebank("hr-train")), UDPIPE_SENTENCES)
    (folder / "train").write_text("".join(map(str, sentences)), "utf-8")
    peer = (sys.executable, "-m", "benchmarks.udpipe_peer")
    expected = words_of(treebank("hr-dev"))
    for name, option in (("without", ""), ("with", f";dictionary_file={folder / 'dictionary'}")):
        passes = f"{UDPIPE_PASSES}{option}"  # UDPipe takes all its options in one string
        train = [*peer, "train", folder / "train", folder / "model", passes, "0"]
        subprocess.run(train, check=True, stderr=subprocess.DEVNULL)
        measure([*peer, "tag", folder / "model", treebank("hr-dev")], folder / "tagged")
        pairs = list(zip(words_of(folder / "tagged"), expected, strict=True))
        msds = sum(got.xpos == wanted.xpos for got, wanted in pairs) / len(pairs)
        lemmas = sum(got.lemma == wanted.lemma for got, wanted in pairs) / len(pairs)
        print(f"hr-dev {name} the dictionary: MSD {msds:.2%}, lemma {lemmas:.2%}", flush=True)


def main() -> None:
    jobs = {"gold": gold, "spacy": spacy_lemmas, "udpipe": udpipe}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["speed", *jobs])
    parser.add_argument("dix", type=Path, nargs="?")
    parser.add_argument("--formats", default="triples,udpipe,hrlex,trie,spacy,reldi")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if arguments.job == "speed":
            speed(Path(name), arguments.dix, arguments.formats.split(","))
        else:
            jobs[arguments.job](Path(name))


if __name__ == "__main__":
    main()
