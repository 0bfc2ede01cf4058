"""The lemmas and tags of many words at once, in columns."""

import polars as pl

from lexforge.lexicon.columns import FITS, IS_DOUBTFUL, ColumnAnalyser
from lexforge.lexicon.index import MAY_BE_LAST, ONLY_FIRST, SAME, Index
from lexforge.lexicon.index_tables import tables_of

_SCHEMA = {"row": pl.UInt32, "lemma": pl.String, "tag": pl.String, "is_piece": pl.Boolean}
_lemma, _tag, _row = pl.col("lemma"), pl.col("tag"), pl.col("row")


def readings(analyser: ColumnAnalyser, words: pl.Series) -> pl.DataFrame:
    """The `row` of each word with each distinct `lemma`, `tag` and `is_piece` that it has.

    They are those of `Lexicon.analyze`. An unknown word has none.
    """
    lexicon, table = analyser.lexicon, analyser.keyed(words)
    forms = analyser.forms_of(table)
    all_forms = pl.concat(found for _, found in forms)
    is_listed = table["row"].is_in(all_forms.filter(FITS)["row"].implode())
    is_open = table["row"].is_in(all_forms.filter(IS_DOUBTFUL)["row"].implode())
    is_open |= analyser.matches_pattern(table["word"]) | table["key"].str.contains(" ")
    is_open |= ~is_listed & (analyser.may_be_cut(words) | analyser.are_compounds(words, ~is_listed))

    open_rows = is_open.arg_true()
    asked = [
        (row, *reading)
        for row, word in zip(open_rows, words.gather(open_rows), strict=True)
        for reading in dict.fromkeys((x.lemma, x.tag, x.is_piece) for x in lexicon.analyze(word))
    ]
    settled = ~_row.is_in(open_rows.implode())
    joined = [_joined(index, found.filter(FITS, settled)) for index, found in forms]
    found = pl.concat([*joined, pl.DataFrame(asked, _SCHEMA, orient="row")])
    is_first = (_row.hash() + _lemma.hash() * 3 + _tag.hash() * 5).is_first_distinct()
    return found.filter(is_first)


def _joined(index: Index, forms: pl.DataFrame) -> pl.DataFrame:
    """`Row.join`, for the stem and the endings of each form."""
    tables = tables_of(index)
    stems = tables.stems[forms["stem"]].select(
        stem_lemma=pl.when(_lemma == SAME).then("form").otherwise(_lemma),
        stem_tag=_tag.str.replace(MAY_BE_LAST, "", literal=True),
        length=pl.col("key").str.len_bytes(),
        lexeme=pl.col("lexeme").cast(pl.UInt32),
    )
    used = forms["ending"].unique()
    endings = pl.DataFrame(
        [
            (number, row.lemma, row.tag.replace(MAY_BE_LAST, ""))
            for number, (key, paradigm, _) in zip(used, tables.endings[used].rows(), strict=True)
            for rows in index.endings_of(paradigm)[key]
            for row in rows
            if ONLY_FIRST not in row.tag
        ],
        {"ending": pl.UInt32, "lemma": pl.String, "tag": pl.String},
        orient="row",
    )
    is_other_case = pl.col("case") != pl.col("word_case")
    ordered = forms.hstack(stems).sort("row", is_other_case, "length", "lexeme")
    stem_lemma, stem_tag = pl.col("stem_lemma"), pl.col("stem_tag")
    is_tagged = stem_tag != ""
    return (
        ordered.select("row", "ending", stem_lemma, stem_tag)
        .join(endings, on="ending", maintain_order="left_right")
        .select(
            "row",
            lemma=pl.when(is_tagged).then(stem_lemma).otherwise(stem_lemma + _lemma),
            tag=pl.when(is_tagged).then(stem_tag + _lemma + _tag).otherwise(_tag),
            is_piece=False,
        )
    )
