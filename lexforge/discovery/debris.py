"""Strings that are no words, told by their looks."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from lexforge.discovery.kinds import Diagnosis, Kind
from lexforge.languages import Language
from lexforge.languages.lookalikes import in_one_script, mixed_scripts

_LONGEST_WORD = 40
_ROMAN_NUMERAL = re.compile(r"(?=..)(X[LC]|L?X{0,3})(I[XV]|V?I{0,3})")
_REPETITION = re.compile(r"(.)\1\1|^(..)\2\2", re.MULTILINE)


def debris(word: str, language: Language, repetitions: Collection[str]) -> Diagnosis | None:
    """`repetitions` are those that the language has, such as the fff of Schifffahrt."""
    letters = [letter for letter in word if letter.isalpha()]
    if len(word) > _LONGEST_WORD:
        return Diagnosis(Kind.DEBRIS, f"longer than {_LONGEST_WORD} letters")
    if not letters:
        return Diagnosis(Kind.DEBRIS, "has no letters")
    if any(map(str.isdigit, word)):
        return Diagnosis(Kind.DEBRIS, "mixes letters and digits")
    undotted = word.replace(".", "") if word.endswith(".") else word  # d.o.o., but not Index.hr
    marks = f"-{language.spelling.apostrophe}{language.spelling.marks}"
    strays = (x for x in undotted if x not in marks and unicodedata.category(x)[0] not in "LM")
    if not undotted.isalpha() and (stray := next(strays, None)):
        return Diagnosis(Kind.DEBRIS, f"is not one word: it has {stray!r}")
    if len(letters) == 1 and language.alphabet:
        return Diagnosis(Kind.DEBRIS, "a single letter")
    if scripts := mixed_scripts(word):
        clean = in_one_script(word)
        reason = f"mixes scripts: {', '.join(scripts).title()}"
        return Diagnosis(Kind.DEBRIS, reason, clean if clean != word else None)
    if _ROMAN_NUMERAL.fullmatch(word):
        return Diagnosis(Kind.DEBRIS, "a Roman numeral")
    repeated = _REPETITION.search(word)
    # Capitals repeat in acronyms: SSSR-a.
    if language.alphabet and repeated and repeated[0].islower() and repeated[0] not in repetitions:
        return Diagnosis(Kind.DEBRIS, "repeats a letter or syllable three times")
    return None


def repetitions_in(words: Iterable[str]) -> set[str]:
    """The letters and syllables that come three times running in these words."""
    return {each[0] for each in _REPETITION.finditer("\n".join(words))}
