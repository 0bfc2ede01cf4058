"""What a language file leaves unsaid about letters, taken from the words of the lexicon."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, compress, pairwise

import numpy as np

from lexforge.languages import Language

ENOUGH_WORDS = 3000  # Fewer may lack a letter of the alphabet by chance.
_RAREST_LETTER = 1 / 5000  # in this share of the words; a rarer one came with a borrowed name
_LARGEST_ALPHABET = 100  # Chinese has none.
_WORDS_WITH_A_VOWEL = 0.97  # Arabic and Hebrew leave most vowels out.
_AS_ONLY_VOWEL = 0.02  # of the short words that have it
_SHORT_WORD = 5


def with_inferred_letters(language: Language, words: Sequence[str]) -> Language:
    """The language with an alphabet, vowels and diacritics, as far as these words show them."""
    words = [word for word in words if word == word.lower() and word.isalpha()]
    uses = Counter(chain.from_iterable(words))
    letters = sorted(each for each, count in uses.items() if count >= _RAREST_LETTER * len(words))
    can_tell = len(words) >= ENOUGH_WORDS and len(letters) <= _LARGEST_ALPHABET
    alphabet = language.alphabet or "".join(letters) * can_tell
    vowels = language.vowels or (_vowels(words, letters) if can_tell else "")
    return replace(
        language,
        alphabet=alphabet,
        vowels=vowels,
        syllabic=language.syllabic or (_syllabic(words, vowels) if vowels else ""),
        diacritics=language.diacritics or _diacritics(alphabet or letters, vowels),
    )


def _vowels(words: Sequence[str], letters: Sequence[str]) -> str:
    """Vowels and consonants take turns, so the last eigenvector of their contacts parts them."""
    pairs = Counter(pairwise(" ".join(words)))
    contacts = np.array([[pairs[a, b] + pairs[b, a] + 0.1 for a in letters] for b in letters])
    np.fill_diagonal(contacts, 0.1)
    scale = contacts.sum(axis=0) ** -0.5
    signs = np.linalg.eigh(contacts * np.outer(scale, scale)).eigenvectors[:, 0] > 0
    side = min(set(compress(letters, signs)), set(compress(letters, ~signs)), key=len)
    # The s of clusters falls on that side too, but it is never a word's only vowel.
    held = [side.intersection(word) for word in set(words) if 2 < len(word) <= _SHORT_WORD]
    uses = Counter(chain.from_iterable(held))
    alone = Counter(min(each) for each in held if len(each) == 1)
    plain = {each for each in side if alone[each] >= _AS_ONLY_VOWEL * uses[each]}
    vowels = {each for each in letters if _without_marks(each) in plain}
    share = sum(not vowels.isdisjoint(word) for word in words) / len(words)
    return "".join(sorted(vowels)) if share >= _WORDS_WITH_A_VOWEL else ""


def _syllabic(words: Sequence[str], vowels: str) -> str:
    """The consonants at the heart of short words without a vowel: Czech krk, prst, vlk, plch."""
    bare = [
        word for word in set(words) if 2 < len(word) <= _SHORT_WORD and set(vowels).isdisjoint(word)
    ]
    hearts = Counter(word[len(word) // 2] for word in bare)
    return "".join(each for each, count in hearts.items() if count >= max(5, len(bare) / 8))


def _diacritics(letters: Sequence[str], vowels: str) -> dict[str, list[str]]:
    """A keyboard without à has a, or a' as Italians type it."""
    return {
        letter: [plain, plain + "'"] if letter in vowels else [plain]
        for letter in letters
        if (plain := _without_marks(letter)) != letter
    }


def _without_marks(letter: str) -> str:
    # By name, since Unicode does not take ł and ø apart, and does take the letter й apart.
    with suppress(KeyError):
        return unicodedata.lookup(unicodedata.name(letter, "").partition(" WITH ")[0])
    return letter
