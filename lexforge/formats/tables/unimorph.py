"""UniMorph's table: lemma, form and features."""

from functools import cache
from pathlib import Path

import polars as pl

from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project
from lexforge.tagsets import Reading
from lexforge.tagsets.attributes import lost_in_unimorph, to_unimorph
from lexforge.tagsets.tagset import UNIMORPH


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options, analysis_only=False)

    @cache
    def features(reading: Reading) -> str:
        if rows.tagset.output == UNIMORPH:
            return reading.tag
        return to_unimorph(rows.tagset.reading_attributes(reading))

    @cache
    def lost(tag: str) -> list[str]:
        attributes = rows.tagset.reading_attributes(Reading("", tag))
        return [] if rows.tagset.output == UNIMORPH else lost_in_unimorph(attributes)

    def converted(batch: pl.DataFrame) -> pl.DataFrame:
        batch = rows.described(batch, features=features)
        batch = rows.without(batch, pl.col("features") == "", "a word class that UniMorph lacks")
        rows.count_lost(batch, lost)
        return batch.drop("tag").unique(maintain_order=True)

    return rows.write_table(path, map(converted, rows.batches()), "lemma", "form", "features")
