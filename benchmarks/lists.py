"""Nouns as lemma and gender in a workbook: python -m benchmarks.lists FOLDER [--treebank NAME]

The nouns are a treebank's, and occur there in some other form than their lemma: all that
apertium-hbs lacks, and random others that are retired before the ranker is trained. A first
candidate is right if it has every form that the treebank has.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

import lexforge
from benchmarks.timing import LEXFORGE, SHARED, measure
from lexforge.files.conllu import read_conllu
from lexforge.files.sheets import write_table
from lexforge.tagsets import tagset_of

NOUNS = 200
CASES = {"n": "nominative", "g": "genitive", "d": "dative", "a": "accusative", "v": "vocative"}
CASES |= {"l": "locative", "i": "instrumental"}
NUMBERS = {"s": "singular", "p": "plural"}


def held_out_nouns(project: lexforge.Project, treebank: Path) -> dict[str, set[tuple[str, str]]]:
    """Each lemma's forms, with their MSDs."""
    nouns = defaultdict(set)
    for word in (word for sentence in read_conllu(treebank) for word in sentence.words):
        if word.xpos.startswith("Nc") and word.lemma.isalpha() and word.lemma.islower():
            nouns[word.lemma].add((word.form.lower(), word.xpos))
    lexicon = project.lexicon()
    lemmas = [x for x, rows in sorted(nouns.items()) if any(form != x for form, _ in rows)]
    # The dictionary has "novine" and "djeca", under other lemmas.
    lemmas = [lemma for lemma in lemmas if lexicon.lookup(lemma) or lemma not in lexicon]
    random.Random(0).shuffle(lemmas)
    chosen = sorted(lemmas, key=lambda lemma: bool(lexicon.lookup(lemma)))[:NOUNS]
    print(f"{sum(not lexicon.lookup(lemma) for lemma in chosen)} nouns were lacking")
    for lexeme in (each for lemma in chosen for each in lexicon.lookup(lemma)):
        lexforge.retire(project, lexeme.lemma, lexeme_id=lexeme.id)
    return {lemma: nouns[lemma] for lemma in chosen}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, for the store")
    parser.add_argument("--treebank", default="hr-dev")
    arguments = parser.parse_args()
    folder, data = arguments.folder, SHARED / "data"
    folder.mkdir(parents=True)
    command = [*LEXFORGE, "--store", store := folder / "lexforge.db"]
    measure([*command, "import", data / "lexicons/apertium-hbs.metadix.xz", "--language", "hr"])
    measure([*command, "corpus", "add", data / "evidence/hr.tsv.xz"])
    with lexforge.Project(store) as project:
        nouns = held_out_nouns(project, data / f"tagged/{arguments.treebank}.conllu.xz")
        attributes = tagset_of(project).attributes
    measure([*command, "train"])
    genders = [Counter(msd[2] for _, msd in sorted(x)).most_common()[0][0] for x in nouns.values()]
    write_table(folder / "nouns.xlsx", ["lemma", "gender"], zip(nouns, genders, strict=True))
    cost = measure([*command, "add", "--from", folder / "nouns.xlsx"])
    measure([*command, "queue", "--format", "jsonl"], listing := folder / "cards.jsonl")

    cards = map(json.loads, listing.read_text("utf-8").splitlines())
    firsts = {first["lemma"]: first for card in cards for first in card["candidates"][:1]}
    with_forms = in_cells = 0
    for lemma, rows in nouns.items():
        table = firsts[lemma]["table"] if lemma in firsts else []
        cells = {(form, *map(attributes(tag).get, ("Number", "Case"))) for form, tag in table}
        missing = {form for form, _ in rows} - {form for form, _ in table}
        with_forms += not missing
        in_cells += all((form, NUMBERS[msd[3]], CASES[msd[4]]) in cells for form, msd in rows)
        if missing:
            print(f"{lemma}: no {', '.join(sorted(missing))}", "" if table else "(no card)")
    print(f"add --from: {cost}")
    print(f"right forms: {with_forms / NOUNS:.1%}; in the right cells: {in_cells / NOUNS:.1%}")


if __name__ == "__main__":
    main()
