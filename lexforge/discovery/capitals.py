"""Whether a capital is the word's own, or only the sentence's."""

from collections import Counter
from collections.abc import Iterable

from lexforge.discovery.abbreviations import SHORT_ACRONYM
from lexforge.discovery.families import Families
from lexforge.discovery.vocabulary import Vocabulary

_STRAYS = 3  # So few small spellings say nothing against one capital.


def capitalised_by_chance(
    words: Iterable[str], vocabulary: Vocabulary, families: Families
) -> set[str]:
    """Those whose capitals are a sentence's or a headline's: Romobil, beside romobilu."""
    capitalised = {
        word: vocabulary.lexicon.spelling.lower(word)
        for word in words
        if word == word.capitalize() != word.lower()
        or (word.isupper() and len(word) > SHORT_ACRONYM)
    }
    relatives = families.relatives(list(capitalised.values()))
    members = {
        word: [key, *relatives[key]] for word, key in capitalised.items() if key in relatives
    }
    keys = {key for family in members.values() for key in family}
    cases = (case(key) for key in keys for case in (str.lower, str.capitalize, str.upper))
    counts = Counter(vocabulary.counts_of(cases, "form"))
    return {
        word
        for word, family in members.items()
        if sum(counts[key] - counts[key.capitalize()] - counts[key.upper()] for key in family) > 0
        and sum(key in counts for key in family) > 1
    }


def names_among(words: Iterable[str], vocabulary: Vocabulary) -> dict[str, str]:
    """For those that often have a capital, that spelling: Mia, beside a stray mia."""
    capitals = {word.lower(): word.capitalize() for word in words if word.islower()}
    counts = Counter(vocabulary.counts_of([*capitals, *capitals.values()], "form"))
    known = vocabulary.known_among(capitals.values())
    return {
        word: capital
        for word, capital in capitals.items()
        if 0 < counts[word] <= max(counts[capital], _STRAYS * (counts[capital] > 0))
        and capital not in known
    }
