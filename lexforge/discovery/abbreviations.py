"""Acronyms and abbreviations, told by their capitals, full stops and want of vowels."""

from lexforge.discovery.kinds import Diagnosis, Kind
from lexforge.languages import Language
from lexforge.languages.lookalikes import script_of

SHORT_ACRONYM = 4  # Longer capitals may as well be a word in a headline.
_LONGEST_ACRONYM = 8
_LONGEST_ABBREVIATION = 6
_LONGEST_WITHOUT_VOWEL = 4


def acronym(word: str, longest: int = _LONGEST_ACRONYM) -> Diagnosis | None:
    head, _, ending = word.partition("-")
    capitals = sum(map(str.isupper, head))
    # BiH and PhD count; McCain and YouTube do not.
    if capitals < 2 or capitals * 2 <= len(head) or len(head) > longest:
        return None
    if ending.islower():
        return Diagnosis(Kind.ACRONYM, f"the acronym {head} with the ending -{ending}", head)
    return Diagnosis(Kind.ACRONYM, "written in capitals")


def abbreviation(word: str, count: int, dotted: int, language: Language) -> Diagnosis | None:
    if word.endswith("."):
        return Diagnosis(Kind.ABBREVIATION, "ends in a full stop")
    if not 1 < len(word) <= _LONGEST_ABBREVIATION:
        return None
    key = word.lower()
    # Any word may end a sentence now and then, so a longer word needs more full stops.
    # Words are cut short after a consonant: prof., but not slično.
    if dotted >= max(2, len(word) - 1, 0.6 * count) and key[-1] not in language.vowels:
        reason = f"followed by a full stop {dotted:,} of {count:,} times"
        return Diagnosis(Kind.ABBREVIATION, reason, f"{word}.")
    # Another script has other vowels.
    can_tell = script_of(key[0]) in map(script_of, language.vowels)
    if can_tell and len(word) <= _LONGEST_WITHOUT_VOWEL and not _has_syllable(key, language):
        return Diagnosis(Kind.ABBREVIATION, "has no vowel")
    return None


def _has_syllable(key: str, language: Language) -> bool:
    # A consonant carries a syllable only before another: vrt, but not dr.
    return any(each in language.vowels for each in key) or any(
        each in language.syllabic for each in key[:-1]
    )
