"""Cues to a word's tags: what it is derived from, and what is derived from it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Hashes, Indices, Mask, blocks
from lexforge.learning.hashing import HashedStrings, HashIndex, combine
from lexforge.ranking.corpus import Corpus
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.words import SMALL, Words

_LONGEST_PREFIX = 8
_LONGEST_CORPUS_PREFIX = 4
_SHORTEST_BASE = 4
_CONTINUATIONS = 192
_LONGEST_CONTINUATION = 6


class Derivation(NamedTuple):
    """ "zapjevati" is "za-" and the base "pjevati", which suggests its aspect."""

    base_lengths: Counts  # of the longest known lemma that ends this one, or 0
    base_templates: Indices
    cues: Hashes  # [lemma, cue]: facts by which tags are counted. All lemmas share the first.


def derivation_of(
    lemmas: Words, inventory: Inventory, corpus: Corpus, known: HashIndex, templates: Indices
) -> Derivation:
    """`templates` are those of the `known` lemmas."""
    small, rows = lemmas.small, np.arange(len(lemmas))
    lengths = small.lengths[:, None] - np.arange(1, _LONGEST_PREFIX + 1)
    bases, long_enough = small.suffix(rows[:, None], lengths.clip(0)), lengths >= _SHORTEST_BASE
    found = np.where(long_enough, templates[known.find(bases)], -1)
    cut = (found >= 0).argmax(axis=1)
    has_base, template = found[rows, cut] >= 0, found[rows, cut]
    counts = (corpus.counts[corpus.index.find(bases), SMALL] * long_enough)[
        :, :_LONGEST_CORPUS_PREFIX
    ]
    attested = counts.any(axis=1)

    def start(letters: Counts | int) -> Hashes:
        return small.part(rows, 0, np.minimum(letters, small.lengths))

    base_tags = inventory.templates.tag_parts[template].sum(axis=1) * has_base
    cues = [
        start(0),
        start(2),
        start(3),
        start((cut + 1) * has_base),
        start((counts.argmax(axis=1) + 1) * attested),
        combine(base_tags, small.suffix(rows, 3)),
        combine(small.suffix(rows, 3), has_base | attested, np.minimum(small.lengths // 2, 6)),
        combine(small.suffix(rows, 5), has_base | attested),
    ]
    numbered = combine(np.column_stack(cues), np.arange(len(cues)))
    return Derivation(lengths[rows, cut] * has_base, template, numbered)


@dataclass(frozen=True)
class Continuations:
    """What follows roots in the corpus. "-ov" suggests a person, and "-nje" an imperfective."""

    texts: list[str]
    # The logarithm of how much likelier each is after a root of some group than after any root.
    by_class: Floats
    by_kind: Floats

    @cached_property
    def hashed(self) -> HashedStrings:
        return HashedStrings(self.texts)

    @staticmethod
    def seen(texts: list[str], roots: Words, corpus: Corpus) -> Mask:
        """[root, continuation]: whether the corpus has the two as one word."""
        hashed, every = HashedStrings(texts), np.arange(len(texts))
        found = np.zeros((len(roots), len(texts)), bool)
        for block in blocks(len(roots), 10_000):
            words = corpus.index.find(hashed.join(roots.small.whole[block, None], every))
            found[block] = corpus.counts[words, roots.cases[block, None]] > 0
        return found

    @classmethod
    def counted(cls, texts: list[str], seen: Mask, inventory: Inventory, among: Mask) -> Self:
        lexemes, columns = np.nonzero(seen & among[:, None])

        def shares(groups: Indices, size: int, prior: Floats) -> Floats:
            cells = groups[lexemes].astype(np.int64) * len(texts) + columns
            counts = np.bincount(cells, minlength=size * len(texts)).reshape(size, len(texts))
            return np.asarray((counts + 20 * prior) / (counts.sum(axis=1, keepdims=True) + 20))

        usual = (np.bincount(columns, minlength=len(texts)) + 1) / (len(columns) + len(texts))
        by_class = shares(inventory.lexeme_classes, len(inventory.classes.ids), usual)
        kinds = inventory.templates.kinds[inventory.lexeme_templates]
        by_kind = shares(kinds, len(inventory.kinds), usual)
        return cls(texts, *(np.log(x / usual).astype(np.float32) for x in (by_class, by_kind)))


def common_continuations(roots: Words, forms: list[str]) -> list[str]:
    """What most often follows a known root in these forms, be it inflection or derivation."""
    words = Words(forms).small
    known = HashIndex(np.unique(roots.small.whole[roots.small.lengths >= _SHORTEST_BASE]))
    found: Counter[str] = Counter()
    for letters in range(_LONGEST_CONTINUATION + 1):
        heads = words.part(np.arange(len(forms)), 0, (words.lengths - letters).clip(0))
        rows = np.flatnonzero(known.find(heads) != len(known)).tolist()
        found.update(forms[row][len(forms[row]) - letters :].lower() for row in rows)
    return [text for text, _ in found.most_common(_CONTINUATIONS)]
