"""Which fields of a record hold its text, its address and its language, corpus by corpus."""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import polars as pl

from corpora.streams import Stream
from corpora.tables import headings_of

# CLASSLA-web and FineWeb, HPLT, OSCAR. "a.b" is b inside a.
_URL = ("url", "u", "warc_headers.warc-target-uri", "metadata.url", "meta.url", "domain")
_LANGUAGE = ("lang", "language", "metadata.identification.label", "metadata.language")


class Fields(NamedTuple):
    text: str
    url: str | None
    language: str | None
    paragraph_languages: str | None  # a list, with a label for each line of the text


def text_fields(stream: Stream) -> Sequence[str]:
    return [stream.options.text_field] if stream.options.text_field else headings_of("text")


def choose_fields(stream: Stream, present: Collection[str]) -> Fields:
    def first(names: Iterable[str]) -> str | None:
        return next((name for name in names if name in present), None)

    wanted = text_fields(stream)
    if (text := first(wanted)) is None:
        raise stream.error(
            f"the records have no text field {wanted[0]!r}. Choose one with --field: "
            f"{', '.join(sorted(present)[:30])}"
        )
    return Fields(text, first(_URL), first(_LANGUAGE), first(["seg_langs"]))


def host(url: pl.Expr) -> pl.Expr:
    """The domain of a URL, or of a bare domain, without "www."."""
    address = url.str.to_lowercase().str.strip_prefix("https://").str.strip_prefix("http://")
    return address.str.strip_prefix("www.").str.split_exact("/", 0).struct[0]


def field_value(name: str | None) -> pl.Expr:
    if name is None:
        return pl.lit(None, pl.String)
    outer, *inner = name.split(".")
    return reduce(lambda value, key: value.struct.field(key), inner, pl.col(outer))


def paragraphs(records: pl.DataFrame) -> pl.DataFrame:
    """The passages of records with `text`, and any of the other `Fields`."""
    absent = (pl.lit(None, pl.String).alias(name) for name in Fields._fields if name not in records)
    records = records.with_columns(absent)
    passages = records.select(
        "language",
        domain=host(pl.col("url")),
        document=pl.int_range(pl.len()),
        skipped=pl.when(pl.col("text").is_null()).then(pl.lit("records without text")),
        text=pl.col("text").fill_null("").str.split("\n"),
    )
    if records["paragraph_languages"].is_null().all():
        return passages.explode("text")
    labels = records["paragraph_languages"].str.extract_all(r"[\w-]+")
    size = pl.col("text").list.len()
    own = pl.when(labels.list.len() == size).then(labels)
    return passages.with_columns(
        language=own.otherwise(pl.col("language").repeat_by(size))
    ).explode("text", "language")
