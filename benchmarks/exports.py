"""The exports: their speed, how well they agree with gold corpora, and what consumers gain.

python -m benchmarks.exports speed LEXICON.dix [--formats triples,hrlex]
python -m benchmarks.exports large [--formats trie,reldi,spacy]
python -m benchmarks.exports gold|spacy|udpipe|hunspell|cyrillic
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import polars as pl

from benchmarks import workloads
from benchmarks.timing import LEXFORGE, SHARED, measure
from corpora.spelling import has_capitals_of
from lexforge import Project, add_corpus, export, import_lexicon
from lexforge.counting.scripts import in_script
from lexforge.exporters import ExportOptions
from lexforge.files.conllu import Word, read_conllu
from lexforge.files.opening import read_lines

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


def large(folder: Path, formats: list[str]) -> None:
    """52 million rows: every word of the Croatian dictionary and corpus ten times."""
    workloads.write_lexicon(folder / "lexicon.dix", workloads.SYLLABLES)
    workloads.write_corpus(folder / "corpus.txt", workloads.SYLLABLES)
    ours = (*LEXFORGE, "--store", folder / "lexforge.db")
    measure([*ours, "import", folder / "lexicon.dix", "--language", "hr"])
    measure([*ours, "corpus", "add", folder / "corpus.txt"])
    for name in formats:
        print(f"export {name}: {measure([*ours, 'export', name, '-o', folder / name])}", flush=True)


def hunspell(folder: Path) -> None:
    """Every standard word, and 20,000 with one letter changed, before Hunspell itself."""
    for lexicon, language in (("hbs.metadix", "hr"), ("ukr.dix", "uk"), ("fra.dix", "fr")):
        project, name = imported(folder, lexicon, language), folder / language
        export(project, "hunspell", name)
        export(project, "wordlist", folder / "words")
        words = (folder / "words").read_text("utf-8").split()
        files = [name.with_suffix(suffix).read_text("utf-8") for suffix in (".aff", ".dic")]
        known = {*map(str.lower, words), *re.findall(r"(?m)^[^/\n]+", files[1].lower())}
        chance, plain = random.Random(1), list(filter(str.isalpha, words))
        mutants = [
            word[: (cut := chance.randrange(len(word)))] + chance.choice(word) + word[cut + 1 :]
            for word in chance.sample(plain, 20_000)
        ]
        mutants = [word for word in mutants if word.lower() not in known]
        print(
            f"{language}: {len(''.join(files).encode()) / 1e6:.2f} MB, rejects "
            f"{misspelt(name, words):,} of {len(words):,} standard words and "
            f"{misspelt(name, mutants):,} of {len(mutants):,} mutated ones",
            flush=True,
        )


def misspelt(dictionary: Path, words: list[str]) -> int:
    command = ["env", "LC_ALL=C.UTF-8", "hunspell", "-i", "utf-8", "-d", str(dictionary), "-L"]
    return subprocess.check_output(command, input="\n".join([*words, ""]).encode()).count(b"\n")


def cyrillic(folder: Path) -> None:
    """Known words of a Cyrillic text that have lj, nj or dž in Latin, written back."""
    project = imported(folder, language="sr")
    text = "\n".join(read_lines(DATA / "text/sr_Cyrl-ntrex.txt.xz"))
    latin = {word: project.language.spell(word) for word in re.findall(r"[Ѐ-ӿ]+", text)}
    lexicon = project.lexicon()
    words = [x for x in latin if re.search("(?i)lj|nj|dž", latin[x]) and latin[x] in lexicon]
    for corpora in ([], ["eltec", "hplt2-web"]):
        for name in corpora:
            add_corpus(project, [DATA / f"text/sr_Cyrl-{name}.txt.xz"])
        written = in_script(project, "cyrillic")
        wrong = [word for word in words if written(latin[word]) != word]
        print(f"with {len(corpora)} corpora, {len(wrong)} of {len(words):,} differ:", *wrong)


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
    jobs |= {"hunspell": hunspell, "cyrillic": cyrillic}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["speed", "large", *jobs])
    parser.add_argument("dix", type=Path, nargs="?")
    parser.add_argument("--formats", default="triples,udpipe,hrlex,trie,spacy,reldi")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if arguments.job == "speed":
            speed(Path(name), arguments.dix, arguments.formats.split(","))
        elif arguments.job == "large":
            large(Path(name), arguments.formats.split(","))
        else:
            jobs[arguments.job](Path(name))


if __name__ == "__main__":
    main()
