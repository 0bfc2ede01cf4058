"""Counts as the lexicon sees them: l'enfant is l' and enfant, and parce is part of "parce que".

Files are counted without asking the lexicon about each string, so their counts stay good while
it grows. What it decides is applied here, to the distinct words.
"""

import polars as pl

import corpora
from corpora.spelling import BREAKS, Spelling
from corpora.tokens import split_words
from lexforge.lexicon import Lexicon
from lexforge.lexicon.columns import ColumnAnalyser

_form, _count, _dotted = pl.col("form"), pl.col("count"), pl.col("dotted")
_IS_MULTIWORD = _form.str.contains(" ", literal=True)


def counted_words(strings: pl.DataFrame, spelling: Spelling, pieces: pl.DataFrame) -> pl.DataFrame:
    """Replace the column `string` by `form`: a row for each word, in order.

    `spelling` is that of the file's options, and `pieces` is from `word_pieces`.
    """
    words = split_words(strings.with_row_index("string_number"), spelling)
    cut = in_pieces(words.sort("string_number", maintain_order=True), pieces)
    return cut.drop("string_number", "is_dotted", "is_last")


def piece_counts(counts: pl.DataFrame, pieces: pl.DataFrame) -> pl.DataFrame:
    """A merged table of counts, with each string's count given to its pieces."""
    is_cut = _form.is_in(pieces["form"].implode())
    cut = in_pieces(counts.filter(is_cut), pieces).with_columns(_dotted * pl.col("is_last"))
    return _added(counts.filter(~is_cut), cut)


def without_bound_uses(counts: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """Give the uses of unknown words in known multiwords and abbreviations to those."""
    words, analyser = counts.filter(~_IS_MULTIWORD), ColumnAnalyser(lexicon)
    dotted = words.filter(_dotted > 0)
    dotted = dotted.filter(analyser.lists(dotted["form"] + "."))
    dotted = dotted.filter(~analyser.recognises(dotted["form"]))
    changes = [
        dotted.with_columns(count=-_dotted, dotted=-_dotted),
        dotted.with_columns(_form + ".", count=_dotted, dotted=_dotted * 0),
    ]
    multiwords = counts.filter(_IS_MULTIWORD)
    bound = [_bound_words(form, lexicon) for form in multiwords["form"]]
    multiwords = multiwords.with_columns(bound=pl.Series(bound, dtype=pl.List(pl.String)))
    multiwords = multiwords.filter(pl.col("bound").list.len() > 0)
    spelt = lexicon.spelling.spell_column(_form)
    changes += [
        multiwords.with_columns(spelt),
        multiwords.explode("bound").with_columns(form="bound", count=-_count),
    ]
    changed = _added(words, pl.concat(each.select(counts.columns) for each in changes))
    return changed.filter(_count > 0).with_columns(_dotted.clip(upper_bound=_count))


def _bound_words(multiword: str, lexicon: Lexicon) -> list[str]:
    """Its words that are not known alone; none if the lexicon lacks it, as it is written."""
    words = multiword.split() if lexicon.lists(multiword) else []
    return [text for word in words for text, is_known in lexicon.pieces(word) if not is_known]


def pieces_of(forms: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    """The `pieces` of each of these distinct forms that the lexicon cuts, trims or respells."""
    analyser, spelling = ColumnAnalyser(lexicon), lexicon.spelling
    odd = forms.filter(analyser.may_be_cut(forms) | forms.str.contains(spelling.respelt))
    odd = odd.filter(~odd.str.contains(" ", literal=True))
    table = odd.to_frame("form").with_columns(spelt=spelling.spell_column(_form))
    is_whole = ~analyser.may_be_cut(table["spelt"]) & ~odd.str.contains(f"[{BREAKS}]")
    is_whole |= analyser.lists(table["spelt"])
    rest = odd.filter(~is_whole)
    cut = [[piece.text for piece in pieces] for pieces in analyser.pieces(rest)]
    pieces = pl.concat(
        [
            table.filter(is_whole).select("form", pieces=pl.concat_list("spelt")),
            pl.DataFrame([rest.alias("form"), pl.Series("pieces", cut, pl.List(pl.String))]),
        ]
    )
    return pieces.filter(pl.col("pieces").list.first() != _form)


def in_pieces(words: pl.DataFrame, pieces: pl.DataFrame) -> pl.DataFrame:
    """A row for each piece of each `form`, in order. `is_last` marks the last of its form."""
    whole = pl.coalesce("pieces", pl.concat_list("form"))
    return (
        words.join(pieces, on="form", how="left", maintain_order="left")
        .with_columns(form=whole, is_last=pl.int_ranges(whole.list.len(), 0, -1))
        .explode("form", "is_last")
        .with_columns(pl.col("is_last") == 1)
        .drop("pieces")
    )


def _added(counts: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    """The sum, still with the most frequent first. Only the forms of `more` are grouped."""
    if more.is_empty():
        return counts
    is_touched = _form.is_in(more["form"].implode())
    summed = corpora.merge([counts.filter(is_touched).lazy(), more.lazy()]).sort("form")
    together = pl.concat([counts.filter(~is_touched), summed.select(counts.columns)])
    return together.sort("count", descending=True, maintain_order=True)
