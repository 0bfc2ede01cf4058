"""spaCy's `lemma_lookup` table, as JSON: one lemma for each exact spelling."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexforge.formats.frequencies import Frequencies, likeliest
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.rows import ROWS_IN_A_BATCH, Rows
from lexforge.project import Project

# A function word is far commoner than the verb or noun form that is spelt like it: da, ali, te.
_PRECEDENCE = {"ADV": 1} | dict.fromkeys(["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"], 2)


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options)
    frequencies = Frequencies(rows)
    form = pl.col("form")
    precedence = pl.col("upos").replace_strict(_PRECEDENCE, default=0, return_dtype=pl.Int8)
    with writing(path) as stream:
        batches = map(rows.with_universal, frequencies.likeliest_first())
        ranked = (rows.in_script(batch).with_columns(precedence=precedence) for batch in batches)
        table = likeliest(ranked, ["form"], by=["rate", "precedence"])
        # spaCy does not lower the first word of a sentence. A name of that spelling comes first.
        capitalised = table.with_columns(form.str.head(1).str.to_uppercase() + form.str.slice(1))
        table = pl.concat([table, capitalised]).unique("form", keep="first").sort("form")
        stream.write(b"{")
        for number, part in enumerate(table.iter_slices(ROWS_IN_A_BATCH)):
            pairs = dict(zip(part["form"].to_list(), part["lemma"].to_list(), strict=True))
            members = json.dumps(pairs, ensure_ascii=False, separators=(",\n", ": "))[1:-1]
            stream.write(f"{',' if number else ''}\n{members}".encode())
        stream.write(b"\n}\n")
    return replace(rows.report(len(table), "spellings"), lost=Counter())
