"""The `--external_dict` of CLASSLA's lemmatiser: triples, of which the first one wins."""

from pathlib import Path

from lexforge.formats.frequencies import Frequencies
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options)
    frequencies = Frequencies(rows)
    batches = frequencies.likeliest_first()
    return rows.write_table(path, batches, "form", "lemma", "tag")
