"""The `--inflectional_lexicon_path` of CLASSLA's tagger, in the layout that hrLex has there."""

from pathlib import Path

import polars as pl

from lexforge.formats.frequencies import Frequencies
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project

# The third column is not read. A decimal point in the seventh tells CLASSLA the layout.
_COLUMNS = ("form", "lemma", "unused", "tag", "upos", "feats", "rate")
_OPENS_QUOTATION = pl.any_horizontal(pl.col("form", "lemma").str.starts_with('"'))


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options)
    frequencies = Frequencies(rows)

    def laid_out(batch: pl.DataFrame) -> pl.DataFrame:
        reason = "a leading quotation mark, after which CLASSLA would swallow the next rows"
        batch = rows.without(batch, _OPENS_QUOTATION, reason)
        return rows.with_universal(batch).with_columns(unused="tag")

    batches = map(laid_out, frequencies.likeliest_first())
    return rows.write_table(path, batches, *_COLUMNS)
