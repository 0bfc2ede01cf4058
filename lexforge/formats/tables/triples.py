"""Form, lemma and tag: MSDs for a dix that has a mapping, else the tags as imported."""

from pathlib import Path

from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project
from lexforge.tagsets import SOURCE
from lexforge.tagsets.tagset import APERTIUM


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = triples(project, options)
    return rows.write_table(path, rows.batches(), "form", "lemma", "tag")


def triples(project: Project, options: ExportOptions) -> Rows:
    return Rows(project, options, tags=None if project.tagset == APERTIUM else SOURCE)
