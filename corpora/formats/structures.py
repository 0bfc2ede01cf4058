"""The documents and paragraphs of vertical and prevertical files, and their attributes."""

import re

import polars as pl

from corpora.formats.records import host

# These files are not XML: a token may be "<", and an attribute may hold "&", ">" or a tab.
TAG = r'^<(?:[/?!]?[A-Za-z_][\w.:-]*(?:/| [^\t]*| .*"/?)?|!--[^\t]*)>\s*$'
_DOCUMENT = r"^</?(?:doc|text|speech|article)[ >]"
_PARAGRAPH = r"^<p[ >]"


def is_tag(line: str) -> bool:
    return line.startswith("<") and bool(re.match(TAG, line))


class Structures:
    """Follows the tags from one block of a file to the next."""

    def __init__(self) -> None:
        self._open = pl.DataFrame(schema={"row": pl.Int64, "line": pl.String})

    def describe(self, passages: pl.DataFrame, tags: pl.DataFrame) -> pl.DataFrame:
        """Give the `text` at each `row` its domain, document and language.

        `tags` has the `row` and the `line` of the same block's tags.
        """
        line, is_document = pl.col("line"), pl.col("is_document")
        scopes = (
            pl.concat([self._open, tags])
            .with_columns(is_document=line.str.contains(_DOCUMENT))
            .filter(is_document | line.str.contains(_PARAGRAPH))
        )
        still_open = pl.concat([scopes.filter(is_document).tail(1), scopes.tail(1)])
        self._open = still_open.select(row=pl.lit(-1, pl.Int64), line=line)

        def inherited(name: str) -> pl.Expr:
            of_document = pl.when(is_document).then(pl.col(name).fill_null("")).forward_fill()
            return pl.col(name).fill_null(of_document)

        own = scopes.with_columns(
            domain=host(_attribute(scopes["line"], "urldomain", "domain", "url")),
            language=_attribute(scopes["line"], "lang", "xml:lang", "language", "lang_distr"),
        )
        attributes = own.select(
            "row",
            inherited("domain"),
            inherited("language"),
            document=pl.when(is_document).then("row").forward_fill(),
        )
        return passages.join_asof(attributes, on="row").drop("row")


def _attribute(tags: pl.Series, *names: str) -> pl.Expr:
    """The first of these attributes that each tag has."""
    values = pl.Series(dtype=pl.String).extend_constant(None, len(tags))
    for name in names:
        if values.has_nulls():
            after = tags.str.split_exact(f' {name}="', 1).struct[1]
            values = values.fill_null(after.str.split_exact('"', 0).struct[0])
    return pl.lit(values)
