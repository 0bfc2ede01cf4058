"""MorphoDiTa's raw dictionary: lemma, tag and form, with all rows of a lemma together."""

from pathlib import Path

from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options)
    return rows.write_table(path, rows.batches(), "lemma", "tag", "form")
