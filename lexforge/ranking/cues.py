"""Cues to a word's tags: what it is derived from, and what is derived from it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Hashes, Indices, Mask, blocks
from lexforge.learning.hashing import HashedStrings, HashIndex, combine
from lexforge.ranking.corpus import Corpus
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.words import SMALL, Words

_LONGEST_PREFIX = 8
_LONGEST_CORPUS_PREFIX = 4
_SHORTEST_BASE = 4
_TAGS = 24
_CONTINUATIONS = 192
_SMOOTHING = 20
_ROOTS_AT_A_TIME = 10_000
_LONGEST_CONTINUATION = 6


def derivation_cues(
    lemmas: Words, inventory: Inventory, corpus: Corpus, known: HashIndex, templates: Indices
) -> Hashes:
    """[lemma, cue]: facts by which tags are counted. All lemmas share the first.

    "zapjevati" is "za-" and the base "pjevati", which suggests its aspect. `templates` are those
    of the `known` lemmas.
    """
    small, rows = lemmas.small, np.arange(len(lemmas))
    lengths = small.lengths[:, None] - np.arange(1, _LONGEST_PREFIX + 1)
    bases, long_enough = small.suffix(rows[:, None], lengths.clip(0)), lengths >= _SHORTEST_BASE
    # The base is the longest known lemma that it ends in, or the commonest such corpus word.
    found = np.where(long_enough, templates[known.find(bases)], -1)
    cut = (found >= 0).argmax(axis=1)
    has_base, template = found[rows, cut] >= 0, found[rows, cut]
    base_counts = corpus.counts[corpus.index.find(bases), SMALL] * long_enough
    counts = base_counts[:, :_LONGEST_CORPUS_PREFIX]
    attested = counts.any(axis=1)

    def start(letters: Counts | int) -> Hashes:
        return small.part(rows, 0, np.minimum(letters, small.lengths))

    base_tags = inventory.templates.tag_parts[template].sum(axis=1) * has_base
    cues = [
        start(0),
        start(2),
        start(3),
        start((cut + 1) * has_base),  # the prefix before a known lemma
        start((counts.argmax(axis=1) + 1) * attested),  # and before a word of the corpus
        combine(base_tags, small.suffix(rows, 3)),
        combine(small.suffix(rows, 3), has_base | attested, np.minimum(small.lengths // 2, 6)),
        combine(small.suffix(rows, 5), has_base | attested),
    ]
    return combine(np.column_stack(cues), np.arange(len(cues)))


@dataclass(frozen=True)
class CommonCues:
    """The commonest tags and continuations. A model's features are numbered by them.

    A continuation is what follows a root in the corpus, be it inflection or derivation: "-ov"
    suggests a person, and "-nje" an imperfective verb.
    """

    tags: Hashes
    continuations: list[str]

    @classmethod
    def of(cls, inventory: Inventory, forms: list[str]) -> Self:
        parts = inventory.templates.tag_parts[inventory.lexeme_templates]
        tags, uses = np.unique(parts[parts > 0], return_counts=True)
        words, roots = Words(forms).small, inventory.lexeme_roots.small
        known = HashIndex(np.unique(roots.whole[roots.lengths >= _SHORTEST_BASE]))
        found: Counter[str] = Counter()
        for letters in range(_LONGEST_CONTINUATION + 1):
            heads = words.part(np.arange(len(forms)), 0, (words.lengths - letters).clip(0))
            rows = np.flatnonzero(known.find(heads) != len(known)).tolist()
            found.update(forms[row][len(forms[row]) - letters :].lower() for row in rows)
        commonest = tags[np.argsort(-uses, kind="stable")[:_TAGS]]
        return cls(commonest, [text for text, _ in found.most_common(_CONTINUATIONS)])

    def continued(self, roots: Hashes) -> Hashes:
        """[root, continuation]: the two as one word."""
        return self._hashed.join(roots[:, None], np.arange(len(self.continuations)))

    def attested(self, roots: Words, corpus: Corpus) -> Mask:
        """[root, continuation]: whether the corpus has that word."""
        found = np.zeros((len(roots), len(self.continuations)), bool)
        for block in blocks(len(roots), _ROOTS_AT_A_TIME):
            words = corpus.index.find(self.continued(roots.small.whole[block]))
            found[block] = corpus.counts[words, roots.cases[block, None]] > 0
        return found

    @cached_property
    def _hashed(self) -> HashedStrings:
        return HashedStrings(self.continuations)


def continuation_lift(attested: Mask, groups: Indices, group_count: int) -> Floats:
    """[group, continuation]: the log of how much likelier it is after the group's roots."""
    roots, columns = np.nonzero(attested)
    width = attested.shape[1]
    cells = groups[roots].astype(np.int64) * width + columns
    counts = np.bincount(cells, minlength=group_count * width).reshape(group_count, width)
    usual = (counts.sum(axis=0) + 1) / (len(columns) + width)
    shares = (counts + _SMOOTHING * usual) / (counts.sum(axis=1, keepdims=True) + _SMOOTHING)
    return np.asarray(np.log(shares / usual), np.float32)
