"""The lexicon files of the ReLDI tagger. It loads pickles, which lexforge itself never does."""

import pickle
from pathlib import Path

import polars as pl

from lexforge.errors import LexforgeError
from lexforge.files.opening import STANDARD_STREAM
from lexforge.formats.consumers.trie import bytes_trie
from lexforge.formats.frequencies import Frequencies, likeliest
from lexforge.formats.options import RELDI_SUFFIXES, ExportOptions, ExportReport
from lexforge.formats.output import write_together
from lexforge.formats.rows import ROWS_IN_A_BATCH, Rows
from lexforge.project import Project

_PYTHON_2_PROTOCOL = 2


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """Write CODE.marisa for the tagger and CODE.lexicon for the lemmatiser into a folder."""
    if path == STANDARD_STREAM or path.is_file():
        raise LexforgeError(f"This export is several files. Name a folder, not {path}.")
    rows = Rows(project, options)
    lowered = (
        rows.in_script(batch).with_columns(pl.col("form").str.to_lowercase())
        for batch in Frequencies(rows).likeliest_first()
    )
    table = likeliest(lowered, ["form", "tag"], by=["rate"])
    contents = {}
    for suffix, records in zip(RELDI_SUFFIXES, (_tagger_records, _lemmatiser_records), strict=True):
        trie = bytes_trie(map(records, table.iter_slices(ROWS_IN_A_BATCH)))
        contents[f"{rows.language.code}{suffix}"] = pickle.dumps(trie, _PYTHON_2_PROTOCOL)
    write_together(path, contents)
    return rows.report(len(table))


def _tagger_records(rows: pl.DataFrame) -> pl.DataFrame:
    # Reversed as ReLDI does it: Polars would keep a combining accent after its letter.
    keys = pl.Series([f"_{form}"[::-1] for form in rows["form"].to_list()], dtype=pl.String)
    return rows.select(keys, pl.col("tag").cast(pl.String))


def _lemmatiser_records(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(pl.concat_str("form", "tag", separator="_"), "lemma")
