"""The table of hrLex and srLex 1.3."""

from functools import cache
from pathlib import Path

from lexforge.formats.frequencies import Frequencies
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project
from lexforge.tagsets import Reading
from lexforge.tagsets.attributes import CATEGORY, EMPTY

_COLUMNS = ("form", "lemma", "tag", "attributes", "upos", "feats", "count", "rate")


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options)
    frequencies = Frequencies(rows)

    @cache
    def spelt_out(reading: Reading) -> str:
        pairs = rows.tagset.reading_attributes(reading).items()
        return "|".join(f"{name}={value}" for name, value in pairs if name != CATEGORY) or EMPTY

    batches = (
        rows.described(rows.with_universal(batch), attributes=spelt_out)
        for batch in frequencies.batches()
    )
    return rows.write_table(path, batches, *_COLUMNS)
