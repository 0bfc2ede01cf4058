"""The language labels that corpora put on their texts, whatever standard they follow."""

from collections.abc import Collection

import polars as pl

_NO_LANGUAGE = ("und", "unk", "mul", "zxx")


def first_code(label: pl.Expr) -> pl.Expr:
    """The first code in "hr-HR", "hrv_Latn", "hrv,eng" or "[('hr', 0.9), ('en', 0.1)]"."""
    return label.str.extract(r"^\W*([A-Za-z]{2,3})(?:[^A-Za-z]|$)").str.to_lowercase()


def is_foreign(code: str, wanted: Collection[str]) -> bool:
    """Whether a code names none of these languages. `mk`, `mkd` and `mac` are one.

    A macrolanguage stands for its members: Estonian `et` is `ekk` in FineWeb, and a text in
    Norwegian `no` may be Bokmål `nb`. Its members do not stand for each other.
    """
    ours = {_standard(each) for each in wanted}
    above = {_macrolanguage(each) for each in ours}
    label = _standard(code)
    return not (
        code in _NO_LANGUAGE or label in ours | above or _macrolanguage(label) in ours - above
    )


def _standard(tag: str) -> str:
    from langcodes import standardize_tag, tag_is_valid

    code = tag.replace("_", "-").partition("-")[0].lower()
    # The library takes Serbo-Croatian for Serbian in Latin letters.
    if code in ("sh", "hbs"):
        return "sh"
    return standardize_tag(code).partition("-")[0] if tag_is_valid(code) else code


def _macrolanguage(code: str) -> str | None:
    from langcodes.data_dicts import MACROLANGUAGES

    return MACROLANGUAGES.get(code)
