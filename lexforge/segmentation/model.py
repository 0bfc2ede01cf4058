"""Morphs and segmentations."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from corpora.spelling import Spelling
from lexforge.files.opening import read_toml

PREFIX, ROOT, SUFFIX, ENDING, POSTFIX = "PREF", "ROOT", "SUFF", "END", "POSTFIX"
TYPES = (PREFIX, ROOT, SUFFIX, ENDING, POSTFIX, "LINK", "HYPH", "STEM", "INTERFIX")
# The work on a word grows with the square of its length.
MAX_LETTERS = 100
MIN_ROOT_LETTERS = 3  # of a root that is only guessed

# A model works without a store, so it follows no one lexicon's spelling.
lower_case = Spelling().lower


class Morph(NamedTuple):
    text: str  # empty for a zero morpheme
    type: str = ""


class MorphSpan(NamedTuple):
    start: int
    end: int
    type: str


class Segmentation(NamedTuple):
    """A word's morphs, which spell it, and what else is known of its structure."""

    morphs: tuple[Morph, ...]
    formation: tuple[Morph, ...] = ()  # word-formation segments: they leave out the ending
    simplexes: tuple[str, ...] = ()
    word_class: str = ""
    confidence: float | None = None  # a model's probability of exactly these morphs

    @property
    def word(self) -> str:
        return spelling(self.morphs)

    @property
    def typed(self) -> bool:
        return all(morph.type for morph in self.morphs)

    @property
    def is_guess(self) -> bool:
        """Whether a model made it, and nobody has checked it."""
        return self.confidence is not None

    @property
    def roots(self) -> list[str]:
        return [lower_case(unmarked(text)) for text, kind in self.morphs if kind == ROOT and text]

    def respelt(self, word: str) -> "Segmentation":
        """The same cuts in another spelling of the word. The last morph gets any surplus."""
        starts = [*accumulate((len(morph.text) for morph in self.morphs), initial=0)]
        starts = [start if start < starts[-1] else len(word) for start in starts]
        texts = (word[start:end] for start, end in pairwise(starts))
        return self._replace(morphs=tuple(map(Morph, texts, (each.type for each in self.morphs))))

    def untyped(self) -> "Segmentation":
        return self._replace(morphs=tuple(Morph(morph.text) for morph in self.morphs))


def spelling(morphs: Iterable[Morph]) -> str:
    return "".join([morph.text for morph in morphs])


def spans_of(morphs: Sequence[Morph]) -> list[MorphSpan]:
    """Where each morph lies in the word. Zero morphemes lie nowhere."""
    ends = accumulate(len(morph.text) for morph in morphs)
    return [
        MorphSpan(end - len(morph.text), end, morph.type)
        for morph, end in zip(morphs, ends, strict=True)
        if morph.text
    ]


def unmarked(lemma: str) -> str:
    """Without the number by which some dictionaries tell homonyms apart: писать²."""
    return lemma.rstrip("¹²³⁴⁵⁶⁷⁸⁹") or lemma


@cache
def is_vowel(letter: str) -> bool:
    letters = read_toml(Path(__file__).with_name("vowels.toml"))
    plain = unicodedata.normalize("NFD", letter.lower())[0]
    return letter not in letters["consonants"] and plain in "".join(letters["vowels"].values())


def with_guessed_types(segmentations: Sequence[Segmentation]) -> list[Segmentation]:
    """Give each untyped word a root, with prefixes before it and suffixes after it.

    Affixes recur in many words, so the root is taken to be the word's rarest morph.
    """
    counts = Counter(lower_case(morph.text) for each in segmentations for morph in each.morphs)

    def rarity(morph: Morph) -> tuple[bool, float]:
        length = len(morph.text)
        return morph.text.isalpha(), length**2 / counts[lower_case(morph.text)]

    def guess(each: Segmentation) -> Segmentation:
        root = each.morphs.index(max(each.morphs, key=rarity))
        morphs = (Morph(m.text, _type_beside(n, [root])) for n, m in enumerate(each.morphs))
        return each._replace(morphs=tuple(morphs))

    return [each if each.typed else guess(each) for each in segmentations]


def typed_like(new: Segmentation, old: Segmentation) -> Segmentation:
    """Give untyped morphs the types that their letters have in another cut of the same word.

    A root goes to the morph with most of its letters, if possible to one long enough for a root.
    """
    ends = accumulate(len(morph.text) for morph in new.morphs)
    letters = [range(end - len(m.text), end) for m, end in zip(new.morphs, ends, strict=True)]
    places, old_spans = range(len(letters)), spans_of(old.morphs)

    def overlap(place: int, span: MorphSpan) -> int:
        return sum(span.start <= letter < span.end for letter in letters[place])

    def claim(root: MorphSpan, place: int) -> tuple[bool, int]:
        shared = overlap(place, root)
        return shared > 0 and len(letters[place]) >= MIN_ROOT_LETTERS, shared

    roots = [max(places, key=partial(claim, span)) for span in old_spans if span.type == ROOT]
    morphs = []
    for place, (text, _) in enumerate(new.morphs):
        kind = max(old_spans, key=partial(overlap, place)).type
        if not text:
            kind = ENDING if place == places[-1] else SUFFIX
        elif kind == ROOT or place in roots:
            kind = _type_beside(place, roots)
        morphs.append(Morph(text, kind))
    return new._replace(morphs=tuple(morphs))


def _type_beside(place: int, roots: Sequence[int]) -> str:
    return ROOT if place in roots else PREFIX if place < roots[0] else SUFFIX
