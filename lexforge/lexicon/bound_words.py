"""Multiwords that hold a word which is not known alone, as "parce que" holds parce."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from lexforge.lexicon.index import indexed_stems
from lexforge.lexicon.model import Lexeme, Paradigm
from lexforge.lexicon.retagging import paradigm_named


def bound_multiwords(
    lexemes: Sequence[Lexeme], paradigms: Mapping[str, Paradigm], is_known: Callable[[str], bool]
) -> set[str]:
    """Their forms. Most multiwords are passed over without being inflected."""
    is_known = cache(is_known)

    def all_known(text: str) -> bool:
        return all(map(is_known, text.split()))

    @cache
    def endings_of(name: str) -> tuple[list[str], list[str]]:
        """All its endings, and those that give an unknown word even after a known stem."""
        forms = paradigm_named(name, paradigms).by_form
        spaced = (form.partition(" ") for form in forms if " " in form)
        loose = ["".join(each) for each in spaced if not (each[0] in forms and all_known(each[2]))]
        return list(forms), loose

    stems = [
        (row.form, name, rest.form if rest else "")
        for _, row, name, rest in indexed_stems(lexemes, paradigms)
    ]
    simple = {(stem, name) for stem, name, rest in stems if not rest}
    found = set()
    for stem, name, rest in stems:
        endings, loose = endings_of(name)
        before, _, inflected = stem.rpartition(" ")
        is_made_of_words = not (before or rest) or (
            (inflected, name) in simple and all_known(before + rest)
        )
        for ending in loose if is_made_of_words else endings:
            if " " in (form := stem + ending + rest).strip() and not all_known(form):
                found.add(" ".join(form.split()))
    return found
