"""Which forms are standard. A dix marks as analysis-only both misspellings and correct variants."""

from collections.abc import Iterable
from functools import cache

from lexforge.languages import Language
from lexforge.lexicon import Row
from lexforge.tagsets.attributes import CATEGORY, FUNCTION_WORDS, apertium_attributes


def standard_rows(rows: list[Row], language: Language, *, is_dix: bool) -> set[Row]:
    """Of one table, the rows that are generated and the correct variants of those."""
    written = {(row.form, row.tag) for row in rows if row.generable}
    # "k" is written once for each direction: the generated one calls Apertium's
    # post-generator, which chooses among the analysis-only k and ka.
    read = {(row.form, row.tag) for row in rows if not row.generable}
    post_generated = {row.tag for row in rows if not row.analysable and (row.form, row.tag) in read}
    if is_dix and not language.dix:  # so do du and cet; with varieties, they may be another's
        post_generated.update(filter(_is_function_word, (row.tag for row in rows)))
    # A generator needs one form for a cell, though novog and novoga are both correct.
    vowels = tuple(language.movable_vowels)
    longer = {(form + vowel, tag) for form, tag in written for vowel in vowels}
    shorter = {(form[:-1], tag) for form, tag in written if form.endswith(vowels)}
    correct = written | longer | shorter
    return {row for row in rows if (row.form, row.tag) in correct or row.tag in post_generated}


def post_generated_stems(stems: Iterable[tuple[Row, str]]) -> set[tuple[Row, str]]:
    """The analysis-only twins of entries that call the post-generator, with their paradigms.

    All their forms are standard: nouvel is, though only nouveau is generated.
    """
    return {
        (stem._replace(analysable=True, generable=False), paradigm)
        for stem, paradigm in stems
        if not stem.analysable
    }


@cache
def _is_function_word(tag: str) -> bool:
    return apertium_attributes(tag.partition("+")[0]).get(CATEGORY) in FUNCTION_WORDS
