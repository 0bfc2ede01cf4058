"""The law of edits on real lexicons: python -m benchmarks.edits [NAME...] [--lexemes N] [--seed N]

An empty edit changes nothing, an edit of one form changes only that form's rows in every variety
and export, and undoing gives the bytes back.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

import apertium_dix
from benchmarks.timing import SHARED
from lexforge import LexforgeError, Project, export, import_lexicon, undo
from lexforge.curation.changing import plan_change
from lexforge.curation.edits import preview, save_edit
from lexforge.curation.repairs import Start, table_edit
from lexforge.formats.dix.preview import miniatures_of
from lexforge.formats.dix.reading import Conversion
from lexforge.formats.dix.varieties import profile_of
from lexforge.formats.dix.writing import dix_bytes
from lexforge.formats.options import ExportOptions
from lexforge.lexicon import Lexeme, Lexicon, Row
from lexforge.lexicon.edits import rows_between
from lexforge.lexicon.tables import table_of

LEXICONS = {
    "hbs": ("lexicons/apertium-hbs.metadix.xz", "hr"),
    "hbs-2014": ("lexicons/apertium-hbs-2014.metadix.xz", "hr"),
    "slv": ("lexicons/apertium-slv.dix.xz", "sl"),
    "fra": ("lexicons/apertium-fra.metadix.xz", "fr"),
    "dan": ("lexicons/apertium-dan.dix.xz", "da"),
    "bre": ("lexicons/apertium-bre.dix.xz", "br"),
    "pol": ("lexicons/apertium-pol.dix.xz", "pl"),
    "ukr": ("lexicons/apertium-ukr.dix.xz", "uk"),
    "rus": ("lexicons/apertium-rus.dix.xz", "ru"),
    "oci": ("lexicons/apertium-oci.metadix.xz", "oc"),
    "multext-east": ("lexicons/multext-east-sl.tsv.xz", "sl"),
    "sloleks1": ("lexicons/sloleks1-part.tsv.xz", "sl"),
    "sloleks3": ("formats/sloleks/all_isotopes.xml.xz", "sl"),
    "unimorph": ("formats/unimorph/bel.xz", "be"),
}


def check_law(project: Project, folder: Path, size: int, seed: int) -> tuple[int, list[str]]:
    """Edit random lexemes. Return how many were edited, and each breach of the law."""
    chance, lexicon = random.Random(seed), project.lexicon()
    content, version = dix_bytes(project), project.version()
    exported = _exported(project, folder / "before")
    inflected = (
        x for x in chance.sample(lexicon.lexemes, len(lexicon.lexemes)) if _forms(x, lexicon)
    )
    sample = dict(zip(inflected, range(size), strict=False))
    for lexeme in sample:
        table = defaultdict(list)
        for form, tag in table_of(lexeme, lexicon):
            table[tag].append(form)
        with suppress(LexforgeError):
            save_edit(project, "law", table_edit(project, Start(lexeme, lexeme), table=table))
    breaches = ["an empty edit changed the lexicon"] * (project.version() != version)

    batches, old_forms, new_forms = [], set(), set()
    previewed: dict[str, set[tuple[str, Row]]] = defaultdict(set)
    for lexeme in sample:
        old = chance.choice(_forms(lexeme, lexicon))
        new = chance.choice([f"{old}q", f"{old}q", f"q{old}"])  # inside the paradigm, or outside
        edit = plan_change(project, lexeme.lemma, replace=(old, new), lexeme_id=lexeme.id)
        changes = preview(project, edit)
        wanted = {x._replace(form=new) if x.form == old else x for x in lexicon.inflect(lexeme)}
        batches.append(save_edit(project, "law", edit).batch)
        if not edit.new or any(rows_between([*wanted], project.lexicon().inflect(edit.new))):
            breaches.append(f"{lexeme.lemma}: the table is not the old one with {new} for {old}")
        old_forms.add(old)
        new_forms.add(new)
        for variety, each in changes.items():
            previewed[variety].update(each.listed())

    if miniatures := miniatures_of(project):
        own = {project.language.code: profile_of(project.language)}
        edited, lemmas = dix_bytes(project), {each.lemma for each in sample}
        for variety, profile in (own | miniatures.other_varieties()).items():
            before, after = (_read(each, profile) for each in (content, edited))
            changed = lemmas | _differing_lemmas(before, after)
            rows = _rows(after, changed)
            earlier = _rows(before, changed)
            two_way = {row[:3] for row in rows_between(earlier, rows).removed if all(row[3:])}
            for change, row in rows_between(earlier, rows).listed():
                if change == "added" and row[:3] in two_way:
                    continue  # a namesake's one-way row, which the removed one used to hide
                if row.form not in (old_forms if change == "removed" else new_forms):
                    breaches.append(f"{variety}: {change} {row}")
                elif row[:3] not in {each[:3] for _, each in previewed[variety]}:
                    breaches.append(f"{variety}: the preview did not show {row}")
            if variety in own and any(
                lost := rows_between(_rows(project.lexicon(), changed), rows)
            ):
                breaches.append(f"the dix differs from the store: {lost.listed()[:3]}")

    named = {form.encode() for form in old_forms | new_forms}
    lines = _differing_lines(exported, _exported(project, folder / "after"))
    breaches += (f"export: {x!r}" for x in lines if x.partition(b"\t")[0] not in named)
    for batch in batches:
        undo(project, "law", batch)
    if dix_bytes(project) != content:
        breaches.append("undoing did not restore the dix")
    if _exported(project, folder / "after").read_bytes() != exported.read_bytes():
        breaches.append("undoing did not restore the export")
    return len(batches), breaches


def _forms(lexeme: Lexeme, lexicon: Lexicon) -> list[str]:
    """Those that may be replaced: a lemma stays, and a comma or a slash would part a new form."""
    forms = {cell.form for cell in table_of(lexeme, lexicon)} - {lexeme.lemma}
    return sorted(form for form in forms if form == form.strip() and not set(form) & set(",/;"))


def _exported(project: Project, path: Path) -> Path:
    """With frequencies, if the source gave any."""
    if project.tagset.startswith("msd"):
        export(project, "hrlex", path)
    else:  # a mapping may take a possessive's lemma from the very form that was edited
        export(project, "triples", path, ExportOptions(tags="source"))
    return path


def _read(content: bytes, profile: apertium_dix.Profile) -> Lexicon:
    dictionary = apertium_dix.parse(content, profile)
    conversion = Conversion(dictionary, (x for x in dictionary.entries if not x.exclusion))
    return Lexicon((group.lexeme() for group in conversion.grouper.groups), conversion.paradigms)


def _differing_lemmas(before: Lexicon, after: Lexicon) -> set[str]:
    changed = {name for name, x in before.paradigms.items() if after.paradigms.get(name, x) != x}
    old, new = Counter(before.lexemes), Counter(after.lexemes)
    users = (x for x in old if any(changed.intersection(e.paradigm_names()) for e in x.entries))
    return {each.lemma for each in (*(old - new), *(new - old), *users)}


def _rows(lexicon: Lexicon, lemmas: Collection[str]) -> list[Row]:
    return [row for lemma in lemmas for x in lexicon.lookup(lemma) for row in lexicon.inflect(x)]


def _differing_lines(*paths: Path) -> Iterator[bytes]:
    hashes = []
    for path in paths:
        with path.open("rb") as lines:
            hashes.append(np.fromiter(map(hash, lines), np.int64))
    differing = set(np.setxor1d(*hashes).tolist())
    for path in paths:
        with path.open("rb") as lines:
            yield from (line for line in lines if hash(line) in differing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(LEXICONS))
    parser.add_argument("--lexemes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name in arguments.names:
        path, language = LEXICONS[name]
        with tempfile.TemporaryDirectory() as folder:
            store = Path(folder, "lexforge.db")
            import_lexicon([SHARED / "data" / path], language=language, store=store)
            with Project(store) as project:
                edits, breaches = check_law(
                    project, Path(folder), arguments.lexemes, arguments.seed
                )
        print(
            f"{name}: {edits} edits, {len(breaches)} breaches",
            *breaches[:5],
            sep="\n  ",
            flush=True,
        )


if __name__ == "__main__":
    main()
