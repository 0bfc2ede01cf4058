"""The lexicon files of the ReLDI tagger. It loads pickles, which lexforge itself never does."""

import pickle
import struct
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

import marisa_trie
import polars as pl

from lexforge.errors import LexforgeError
from lexforge.files.opening import STANDARD_STREAM
from lexforge.formats.consumers.trie import bytes_trie, trie_key
from lexforge.formats.frequencies import LESS_LIKELY, Frequencies, likeliest
from lexforge.formats.options import RELDI_SUFFIXES, ExportOptions, ExportReport
from lexforge.formats.output import write_together
from lexforge.formats.rows import Rows
from lexforge.formats.spool import Part
from lexforge.project import Project

_PYTHON_2_PROTOCOL = 2
_SLICE = 1 << 22


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """Write CODE.marisa for the tagger and CODE.lexicon for the lemmatiser into a folder."""
    if path == STANDARD_STREAM or path.is_file():
        raise LexforgeError(f"This export is several files. Name a folder, not {path}.")
    rows = Rows(project, options)
    tags, lemmas = rows.spool(), rows.spool()
    for batch in map(rows.in_script, Frequencies(rows).commonest_lemma_first()):
        batch = batch.with_columns(pl.col("form").str.to_lowercase(), pl.col("tag").cast(pl.String))
        tags.add(batch.select(trie_key(pl.lit(_reversed(batch["form"]))), value="tag"))
        key = trie_key(pl.concat_str("form", "tag", separator="_"))
        lemmas.add(batch.select(key, "lemma", "rate"))
    count = 0

    def chosen() -> Iterator[Part]:
        nonlocal count
        for prefix, part in lemmas.parts():
            best = likeliest(part, by=["rate"])
            rows.dropped[LESS_LIKELY] += len(part) - len(best)
            count += len(best)
            yield Part(prefix, best.rename({"lemma": "value"}))

    names = [rows.language.code + suffix for suffix in RELDI_SUFFIXES]
    contents = (
        _pickled(x, len(tags), project.store.build_folder) for x in (tags.parts(), chosen())
    )
    write_together(path, dict(zip(names, contents, strict=True)))
    return rows.report(count)


def _reversed(forms: pl.Series) -> pl.Series:
    """As ReLDI does it: Polars would keep a combining accent after its letter."""
    distinct = forms.rle().struct["value"].to_list()
    return pl.Series([f"_{form}"[::-1] for form in distinct], dtype=pl.String)[forms.rle_id()]


def _pickled(parts: Iterator[Part], size: int, folder: Path) -> Iterator[bytes]:
    """The pickle of an empty trie with another content, since `pickle` would copy that thrice."""
    empty = marisa_trie.BytesTrie()
    placeholder = b"".join(_as_text([empty.tobytes()], folder))
    before, after = pickle.dumps(empty, _PYTHON_2_PROTOCOL).split(placeholder)
    yield before
    yield from _as_text(bytes_trie(parts, size).pieces, folder)
    yield after


def _as_text(pieces: Iterable[bytes], folder: Path) -> Iterator[bytes]:
    """Protocol 2 has bytes as Latin-1 text in UTF-8, after the length of that."""
    with TemporaryFile(dir=folder) as text:
        for piece in pieces:
            for start in range(0, len(piece), _SLICE):
                text.write(piece[start : start + _SLICE].decode("latin-1").encode())
        yield struct.pack("<I", text.tell())
        text.seek(0)
        yield from iter(partial(text.read, _SLICE), b"")
