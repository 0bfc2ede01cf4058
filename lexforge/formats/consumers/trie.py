"""The triples as a `marisa_trie.BytesTrie`: each form has a value `lemma<TAB>tag` per reading."""

from collections.abc import Iterable
from pathlib import Path

import marisa_trie
import polars as pl

from lexforge.formats.consumers.marisa import TrieFile, joined_trie
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.spool import Part
from lexforge.formats.tables.writing import rows_of_triples
from lexforge.project import Project

_SEPARATOR = b"\xff"  # a BytesTrie stores a key, this, and a value
MOST_KEYS_AT_ONCE = 10_000_000  # marisa needs over 120 bytes of memory for each


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = rows_of_triples(project, options)
    reading = pl.concat_str("lemma", "tag", separator="\t")
    with writing(path) as stream:
        spool = rows.spool()
        for batch in map(rows.in_script, rows.batches()):
            spool.add(batch.select(trie_key(pl.col("form")), value=reading))
        trie = bytes_trie(spool.parts(), len(spool))
        stream.writelines(trie.pieces)
    return rows.report(trie.keys)


def trie_key(text: pl.Expr) -> pl.Expr:
    return (text.cast(pl.Binary) + _SEPARATOR).alias("key")


def bytes_trie(parts: Iterable[Part], size: int) -> TrieFile:
    """The file of a `BytesTrie`, from at most `size` rows with a `trie_key` and a text `value`."""
    record = pl.col("key") + pl.col("value").cast(pl.Binary)
    if size <= MOST_KEYS_AT_ONCE:
        keys = (key for _, rows in parts for key in rows.select(record).to_series().to_list())
        trie = marisa_trie.BinaryTrie(keys)
        return TrieFile(len(trie), iter([trie.tobytes()]))
    return joined_trie(
        (prefix, rows.select(record.bin.slice(len(prefix))).to_series().to_list())
        for prefix, rows in parts
    )
