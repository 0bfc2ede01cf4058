"""The `dictionary_file` of UDPipe 1: form, lemma, UPOS, XPOS and features."""

from pathlib import Path

from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options)
    batches = map(rows.with_universal, rows.batches())
    return rows.write_table(path, batches, "form", "lemma", "upos", "tag", "feats")
