"""Cutting words with characters that no training word had: hyphens, accents and homonym marks."""

import math
import unicodedata
from collections.abc import Callable, Collection

from lexforge.segmentation.model import Morph, Segmentation, lower_case, unmarked

HYPHEN = Morph("-", "HYPH")
Segment = Callable[[list[str]], list[Segmentation]]


def in_alphabet(alphabet: str, segment: Segment, words: list[str]) -> list[Segmentation]:
    """Cut each word as its nearest spelling in a model's alphabet: "плёнка²" as "пленка"."""
    bases = {
        ord(letter): base
        for letter in set(lower_case("".join(words))).difference(alphabet)
        if (base := unicodedata.normalize("NFD", letter)[0]) in alphabet
    }
    plain = [lower_case(unmarked(word)).translate(bases) for word in words]
    found = segment(plain) if HYPHEN.text in alphabet else between_hyphens(segment, plain)
    return [each.respelt(word) for each, word in zip(found, words, strict=True)]


def between_hyphens(segment: Segment, words: Collection[str]) -> list[Segmentation]:
    """Cut "črno-bel" as two words."""
    parts = list({part: None for word in words for part in word.split(HYPHEN.text) if part})
    found = dict(zip(parts, segment(parts), strict=True)) | {"": Segmentation((), confidence=1.0)}

    def joined(word: str) -> Segmentation:
        own = [found[part] for part in word.split(HYPHEN.text)]
        _, *morphs = (morph for part in own for morph in (HYPHEN, *part.morphs))
        return Segmentation(tuple(morphs), confidence=math.prod(p.confidence or 0 for p in own))

    return list(map(joined, words))
