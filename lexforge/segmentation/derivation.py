"""Finding affixes from derivational pairs: "pisatelj" is "pisa" and -telj, as many words are.

Each stem is either underived, or another stem with one affix. Expectation maximisation finds how
likely each affix is, and so which pairs are more than chance.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from lexforge.learning.arrays import Ragged, numbered
from lexforge.segmentation.model import MIN_ROOT_LETTERS, PREFIX, ROOT, SUFFIX, Morph

LONGEST_AFFIX = 5
LETTER_COST = 3.2  # the negative log probability of each letter of an underived stem
ITERATIONS = 6
DAMPING = 0.3  # a frequent stem is a likelier base, but not in proportion
# A base that is no word is still believed if this many stems add a productive affix to it.
MIN_SIBLINGS = 3
PRODUCTIVE_SHARE, MIN_PRODUCTIVE = 0.0003, 3


class AffixedBase(NamedTuple):
    base: str
    affix: Morph


def derive(stems: Mapping[str, int]) -> dict[str, list[Morph]]:
    """The morphs of each stem: a root, and the affixes that lead from it to the stem.

    `stems` has the count of each in a corpus, or 0.
    """
    uses = Counter(each.affix for each in _likeliest(stems).values())
    least = max(MIN_PRODUCTIVE, PRODUCTIVE_SHARE * len(stems))
    bases = Counter(base for stem in stems for base, affix in _cuts(stem) if uses[affix] >= least)
    bound = (base for base, siblings in bases.items() if siblings >= MIN_SIBLINGS)
    derivations = _likeliest(dict.fromkeys(bound, 0) | dict(stems))

    def morphs(stem: str) -> list[Morph]:
        if stem not in derivations:
            return [Morph(stem, ROOT)]
        base, affix = derivations[stem]
        return [affix, *morphs(base)] if affix.type == PREFIX else [*morphs(base), affix]

    return {stem: morphs(stem) for stem in stems}


def _cuts(stem: str) -> Iterator[AffixedBase]:
    for size in range(1, min(LONGEST_AFFIX, len(stem) - MIN_ROOT_LETTERS) + 1):
        yield AffixedBase(stem[:-size], Morph(stem[-size:], SUFFIX))
        yield AffixedBase(stem[size:], Morph(stem[:size], PREFIX))


def _likeliest(counts: Mapping[str, int]) -> dict[str, AffixedBase]:
    """For each stem that is more likely derived than not."""
    stems = sorted(counts)
    weights = {stem: (1 + count) ** DAMPING for stem, count in counts.items()}
    candidates = [[each for each in _cuts(stem) if each.base in counts] for stem in stems]
    pairs = [each for own in candidates for each in own]
    by_stem = Ragged(np.array([len(own) for own in candidates], int))
    _, affixes = numbered(each.affix for each in pairs)
    underived = np.exp(-LETTER_COST * np.array([len(stem) for stem in stems]))[by_stem.rows]
    bases = np.array([weights[each.base] for each in pairs]) / math.fsum(weights.values())
    shares = np.ones(len(pairs))
    for _ in range(ITERATIONS):
        # A pair is no evidence for its own affix.
        likelihood = (np.bincount(affixes, shares)[affixes] - shares) / len(stems) * bases
        shares = likelihood / (by_stem.reduce(np.add, likelihood) + underived)
    best = by_stem.best(shares, 1)
    return {stems[by_stem.rows[n]]: pairs[n] for n in best[likelihood[best] > underived[best]]}
