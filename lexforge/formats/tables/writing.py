"""The exports that are plain tables: each chooses its rows, their order and its columns."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import polars as pl

from lexforge.formats.frequencies import Frequencies
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.rows import Rows
from lexforge.project import Project
from lexforge.tagsets import SOURCE, Reading
from lexforge.tagsets.attributes import CATEGORY, EMPTY, lost_in_unimorph, to_unimorph
from lexforge.tagsets.tagset import APERTIUM, UNIMORPH


def triples(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = rows_of_triples(project, options)
    return rows.write_table(path, rows.batches(), "form", "lemma", "tag")


def rows_of_triples(project: Project, options: ExportOptions) -> Rows:
    """With MSDs for a dix that has a mapping, else with the tags as imported."""
    return Rows(project, options, tags=None if project.tagset == APERTIUM else SOURCE)


def hrlex(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """The table of hrLex and srLex 1.3."""
    rows = Rows(project, options)

    @cache
    def spelt_out(reading: Reading) -> str:
        pairs = rows.tagset.reading_attributes(reading).items()
        return "|".join(f"{name}={value}" for name, value in pairs if name != CATEGORY) or EMPTY

    counted = Frequencies(rows).batches()
    batches = (rows.described(rows.with_universal(each), attributes=spelt_out) for each in counted)
    columns = "form", "lemma", "tag", "attributes", "upos", "feats", "count", "rate"
    return rows.write_table(path, batches, *columns)


def unimorph(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    rows = Rows(project, options, analysis_only=False)
    if rows.tagset.output == UNIMORPH:
        return rows.write_table(path, rows.batches(), "lemma", "form", "tag")
    attributes = rows.tagset.reading_attributes
    features = cache(lambda reading: to_unimorph(attributes(reading)))
    lost = cache(lambda tag: lost_in_unimorph(attributes(Reading("", tag))))

    def converted(batch: pl.DataFrame) -> pl.DataFrame:
        batch = rows.described(batch, features=features)
        batch = rows.without(batch, pl.col("features") == "", "a word class that UniMorph lacks")
        rows.count_lost(batch, lost)
        return batch.drop("tag").unique(maintain_order=True)

    return rows.write_table(path, map(converted, rows.batches()), "lemma", "form", "features")


def classla(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """The `--inflectional_lexicon_path` of CLASSLA's tagger, in the layout that hrLex has there."""
    rows = Rows(project, options)
    opens_quotation = pl.any_horizontal(pl.col("form", "lemma").str.starts_with('"'))
    reason = "a leading quotation mark, after which CLASSLA would swallow the next rows"
    batches = (
        rows.with_universal(rows.without(batch, opens_quotation, reason)).with_columns(unused="tag")
        for batch in Frequencies(rows).likeliest_first()
    )
    # The third column is not read. A decimal point in the seventh tells CLASSLA the layout.
    columns = "form", "lemma", "unused", "tag", "upos", "feats", "rate"
    return rows.write_table(path, batches, *columns)


def classla_lemmatizer(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """The `--external_dict` of CLASSLA's lemmatiser: triples, of which the first one wins."""
    rows = Rows(project, options)
    return rows.write_table(path, Frequencies(rows).likeliest_first(), "form", "lemma", "tag")


def udpipe(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """The `dictionary_file` of UDPipe 1."""
    rows = Rows(project, options)
    batches = map(rows.with_universal, rows.batches())
    return rows.write_table(path, batches, "form", "lemma", "upos", "tag", "feats")


def morphodita(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """MorphoDiTa's raw dictionary, which needs all rows of a lemma together."""
    rows = Rows(project, options)
    return rows.write_table(path, rows.batches(), "lemma", "tag", "form")


def wordlist(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """The standard spellings, one to a line, for a spell checker."""
    rows = Rows(project, options, tags=SOURCE, analysis_only=False)
    form = pl.col("form")
    words = pl.concat(rows.in_script(batch.select(form.unique())) for batch in rows.batches())
    words = words.unique().sort(form)
    words = rows.without(words, form.str.contains(r"\s"), "forms of several words")
    words = rows.without(words, ~form.str.contains(r"\p{L}"), "numbers and punctuation")
    return replace(rows.write_table(path, [words], "form"), unit="words")
