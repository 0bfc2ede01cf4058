"""The standard spellings, one to a line, for a spell checker."""

from pathlib import Path

import polars as pl

from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project
from lexforge.tagsets import SOURCE


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options, tags=SOURCE, analysis_only=False)
    form = pl.col("form")
    words = pl.concat(rows.in_script(batch.select(form.unique())) for batch in rows.batches())
    words = words.unique().sort(form)
    words = rows.without(words, form.str.contains(r"\s"), "forms of several words")
    words = rows.without(words, ~form.str.contains(r"\p{L}"), "numbers and punctuation")
    report = rows.write_table(path, [words], "form")
    report.unit = "words"
    return report
