"""What is peculiar to UniMorph: features in any order, and stress marks that spelling lacks."""

from unicodedata import normalize

import polars as pl

from lexforge.formats.tables.columns import FORM, LEMMA, TAG
from lexforge.lexicon.details import ACCENTS

# Grave, acute, circumflex, macron, double grave, inverted breve, dot below.
_STRESS_MARKS = dict.fromkeys(map(ord, "\u0300\u0301\u0302\u0304\u030f\u0311\u0323"))
# Spanish writes an accent on a third of its verb forms; a lexicon that marks stress, on nearly all.
_MARKED_SHARE = 0.6


def as_written(rows: pl.DataFrame, alphabet: str) -> pl.DataFrame:
    """Give each set of features one spelling, and move stress marks from forms to details."""
    spellings: dict[frozenset[str], str] = {}
    tags = {
        tag: spellings.setdefault(frozenset(tag.split(";")), tag)
        for tag in rows[TAG].unique(maintain_order=True)
    }
    rows = rows.with_columns(pl.col(TAG).replace_strict(tags))

    letters = set(alphabet or "".join(rows[LEMMA].unique()).lower())
    forms = [unstressed(form, lemma, letters) for form, lemma in rows[FORM, LEMMA].iter_rows()]
    written = pl.Series(FORM, forms)
    differs = rows[FORM] != written
    if not alphabet and differs.sum() < _MARKED_SHARE * len(rows):
        return rows
    return rows.with_columns(written, pl.when(differs).then(FORM).alias(ACCENTS))


def unstressed(form: str, lemma: str, letters: set[str]) -> str:
    """ábaka is abaka, while Croatian ć and the é of "café" stay."""
    if form.isascii():
        return form
    if "'" in lemma:
        form = form.replace("’", "'")
    bare = (
        each
        if each.lower() in letters or each in lemma
        else normalize("NFD", each).translate(_STRESS_MARKS)
        for each in form
    )
    return normalize("NFC", "".join(bare)) or form
