"""spaCy's `lemma_lookup` table, as JSON: one lemma for each exact spelling."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexforge.formats.frequencies import LESS_LIKELY, Frequencies, likeliest
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.rows import Rows
from lexforge.project import Project

# A function word is far commoner than the verb or noun form that is spelt like it: da, ali, te.
_PRECEDENCE = {"ADV": 1} | dict.fromkeys(["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"], 2)
_LIKELIHOOD = ["is_listed", "rate", "precedence"]


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options)
    spool, count = rows.spool(), 0
    with writing(path) as stream:
        for batch in Frequencies(rows).commonest_lemma_first():
            batch = rows.described(batch, upos=lambda reading: rows.universal(reading).upos)
            spool.add(_spellings(rows.in_script(batch)))
        stream.write(b"{")
        for _, part in spool.parts():
            best = likeliest(part, by=_LIKELIHOOD).sort("key")
            listed = part.filter("is_listed").select("key", "lemma").n_unique()
            rows.dropped[LESS_LIKELY] += listed - int(best["is_listed"].sum())
            forms = best["key"].cast(pl.String).to_list()
            pairs = dict(zip(forms, best["lemma"].to_list(), strict=True))
            members = json.dumps(pairs, ensure_ascii=False, separators=(",\n", ": "))[1:-1]
            stream.write(f"{',' if count else ''}\n{members}".encode())
            count += len(best)
        stream.write(b"\n}\n")
    return replace(rows.report(count, "spellings"), lost=Counter())  # it is not meant to have tags


def _spellings(batch: pl.DataFrame) -> pl.DataFrame:
    """Each form with each of its lemmas, also with a capital: spaCy does not lower a word."""
    form = pl.col("form")
    precedence = pl.col("upos").replace_strict(_PRECEDENCE, default=0, return_dtype=pl.Int8)
    pairs = batch.select("lemma", "form", "rate", precedence=precedence, is_listed=True)
    pairs = likeliest(pairs, by=_LIKELIHOOD, key=["form", "lemma"])
    capitalised = form.str.head(1).str.to_uppercase() + form.str.slice(1)
    both = pl.concat([pairs, pairs.with_columns(capitalised, is_listed=False)])
    return both.with_columns(key=form.cast(pl.Binary)).drop("form")
