"""Learning the rule of spelling from a lexicon: from what it declares, and from how it writes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import category

from corpora.spelling import APOSTROPHES, JOINERS, Spelling
from lexforge.languages import Language
from lexforge.languages.declarations import Declarations

# Turkish has about as many ı as i. A few Turkish names must not change a lexicon's capitals.
_DOTTED_PER_DOTLESS = 20
# Between letters. Hyphens and apostrophes are kept in any word, and the rest mark web addresses.
_INNER_SIGN = re.compile(rf"[^\w\s.@#&{APOSTROPHES}-](?<=[^\W\d].)(?=[^\W\d])")


def learn_spelling(pieces: Iterable[str], language: Language, declared: Declarations) -> Spelling:
    """The spelling of a lexicon with these stems and endings."""
    text = " ".join(pieces)
    spelling = Spelling(
        transliteration=language.transliteration,
        apostrophe=max(APOSTROPHES, key=text.count),
        dotless_i=text.count("ı") * _DOTTED_PER_DOTLESS > text.count("i"),
    )
    lookalikes, equivalents = {}, {}
    for alike in _classes(declared.equivalents, spelling):
        usual = spelling.apostrophe if spelling.apostrophe in alike else max(alike, key=text.count)
        for other in set(alike) - {usual}:
            if other in text and other.isalpha():
                equivalents[spelling.lower(other)] = spelling.lower(usual)
            else:
                lookalikes[other] = usual
    alphabet = [*declared.alphabet, *language.alphabet, *lookalikes]
    marks = {*filter(_is_mark, alphabet), *(each for each in JOINERS if each in text)}
    inner = {each for each in _INNER_SIGN.findall(text) if category(each)[0] == "P"}
    return replace(
        spelling,
        marks="".join(sorted(marks - set(APOSTROPHES))),
        punctuation="".join(sorted(inner - marks)),
        lookalikes=dict(sorted(lookalikes.items())),
        equivalents=dict(sorted(equivalents.items())),
        proclitics=sorted(declared.proclitics),
        enclitics=sorted(declared.enclitics),
    )


def _is_mark(character: str) -> bool:
    """A full stop ends a word whatever a dictionary says, or no sentence would end."""
    return category(character)[0] in "PS" and character != "."


def _classes(pairs: Iterable[Sequence[str]], spelling: Spelling) -> list[list[str]]:
    """Characters that are linked by these pairs, directly or through others."""
    classes: list[set[str]] = []
    for pair in pairs:
        linked = set(map(spelling.spell, pair))
        if all(len(each) == 1 and (each.isalpha() or _is_mark(each)) for each in linked):
            linked = linked.union(*(each for each in classes if each & linked))
            classes = [*(each for each in classes if not each & linked), linked]
    return list(map(sorted, classes))
