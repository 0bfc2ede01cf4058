"""The triples as a `marisa_trie.BytesTrie`: each form has a value `lemma<TAB>tag` per reading."""

from collections.abc import Iterable
from pathlib import Path

import marisa_trie
import polars as pl

from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.tables.triples import triples
from lexforge.project import Project


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = triples(project, options)
    reading = pl.concat_str("lemma", "tag", separator="\t")
    with writing(path) as stream:
        trie = bytes_trie(rows.in_script(batch).select("form", reading) for batch in rows.batches())
        stream.write(trie.tobytes())
    return rows.report(len(trie))


def bytes_trie(batches: Iterable[pl.DataFrame]) -> marisa_trie.BytesTrie:
    """A trie of frames that have two text columns, the keys and the values."""
    return marisa_trie.BytesTrie(
        pair
        for keys, values in batches
        for pair in zip(keys.to_list(), values.cast(pl.Binary).to_list(), strict=True)
    )
