"""A file of any format as blocks of running text, in which each passage has its source."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from corpora.formats import FORMATS, format_of
from corpora.hyphenation import undivided, unfinished_word
from corpora.labels import first_code, is_foreign
from corpora.streams import Stream
from corpora.tags import without_markup

STRETCH_BYTES = 8192
LABELLED = "passages labelled "  # a reason for skipping, before the language's code

_OPTIONAL = {
    "domain": pl.String,
    "document": pl.Int64,
    "language": pl.String,
    "skipped": pl.String,
}


class Text(NamedTuple):
    """Lines of UTF-8, and where in them each span of one source starts."""

    content: bytes
    spans: pl.DataFrame  # start, domain, and source: a hash of the domain, document or stretch


class Entries(NamedTuple):
    """Part of a frequency list."""

    table: pl.DataFrame  # text, weight


class Passages:
    """The content of a file. It can be iterated once."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.format = format_of(stream)
        self.skipped: Counter[str] = Counter()  # passages left out, by reason
        # Positions start at a number of the file's own, so that no two files share a source.
        self._position = xxh3_64_intdigest(stream.head) >> 2

    def __iter__(self) -> Iterator[Text | Entries]:
        held = b""
        for block in FORMATS[self.format].read(self.stream):
            if isinstance(block, bytes):
                content = held + block
                held = unfinished_word(content)
                yield self._plain(content.removesuffix(held))
            elif "weight" in block:
                yield Entries(self._wanted(block).select("text", "weight"))
            elif (passages := self._wanted(block)).height:
                yield self._joined(passages)
        if held:
            yield self._plain(held)

    def _plain(self, content: bytes) -> Text:
        starts = np.arange(0, len(content) + 1, STRETCH_BYTES)
        spans = {
            "start": starts,
            "domain": pl.Series([None] * len(starts), dtype=pl.String),
            "source": pl.Series(starts + self._position).hash(),
        }
        self._position += len(content) + 1
        return Text(undivided(without_markup(content)), pl.DataFrame(spans))

    def _joined(self, passages: pl.DataFrame) -> Text:
        size = pl.col("text").str.len_bytes().cast(pl.Int64) + 1
        start, domain = pl.col("start"), pl.col("domain")
        place = pl.col("document").fill_null(start - start % STRETCH_BYTES) + self._position
        spans = passages.select(domain, "document", start=size.cum_sum() - size).select(
            start,
            domain,
            source=pl.when(domain != "").then(domain.hash()).otherwise(place.hash()),
        )
        content: bytes = passages["text"].str.join("\n").cast(pl.Binary).item()
        self._position += len(content) + passages.height
        return Text(undivided(without_markup(content), spans["start"]), spans)

    def _wanted(self, passages: pl.DataFrame) -> pl.DataFrame:
        reason = pl.col("skipped")
        if (wanted := self.stream.options.languages) and "language" in passages:
            label = first_code(pl.col("language").cast(pl.String))
            codes = passages.select(label.drop_nulls().unique()).to_series()
            foreign = label.is_in([code for code in codes if is_foreign(code, wanted)])
            reason = pl.when(foreign).then(pl.lit(LABELLED) + label).otherwise(reason)
        columns = (
            (pl.col(name) if name in passages else pl.lit(None)).cast(kind).alias(name)
            for name, kind in _OPTIONAL.items()
        )
        passages = passages.with_columns(columns).with_columns(skipped=reason)
        self.skipped.update(dict(passages["skipped"].drop_nulls().value_counts().iter_rows()))
        return passages.filter(pl.col("skipped").is_null())


def joined(texts: list[Text]) -> Text:
    """Several texts as one, whose spans have the further column `part`: the index of their text."""
    sizes = [len(text.content) + 1 for text in texts]
    parts = np.repeat(np.arange(len(texts)), [text.spans.height for text in texts])
    offsets = (np.cumsum(sizes) - sizes)[parts]
    spans = pl.concat(text.spans for text in texts)
    return Text(
        b"\n".join(text.content for text in texts),
        spans.with_columns(start=spans["start"] + offsets, part=parts),
    )
