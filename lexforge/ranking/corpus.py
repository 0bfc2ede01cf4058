"""The corpus's word counts, indexed so that forms can be looked up by their hashes."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from lexforge.learning.arrays import Floats, Indices, blocks, sums
from lexforge.learning.hashing import HashIndex
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.words import CASES, Words

COMMON_WORDS = 500_000
_TRUST_IN_PLURAL_NAMES = 0.05
_WORDS_AT_A_TIME = 200_000
_LEXEMES_AT_A_TIME = 10_000


@dataclass(frozen=True)
class Corpus:
    """A row for each word, whatever its letter case, and a last one for words that it lacks."""

    index: HashIndex
    counts: Floats  # [word, letter case]
    dotted: Floats  # the share of a word's tokens that stand before a full stop

    @classmethod
    def of(cls, counts: pl.DataFrame) -> Self:
        """From `word_counts`."""
        hashes, cases = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)]
        for block in blocks(counts.height, _WORDS_AT_A_TIME):
            words = Words(counts["form"][block].to_list())
            hashes.append(words.small.whole)
            cases.append(words.cases)
        keys, rows = np.unique(np.concatenate(hashes), return_inverse=True)
        size, width = len(keys) + 1, len(CASES)
        cells = rows * width + np.concatenate(cases)
        tokens = sums(cells, counts["count"].to_numpy(), size * width).reshape(size, width)
        dotted = sums(rows, counts["dotted"].fill_null(0).to_numpy(), size)
        return cls(
            HashIndex(keys),
            tokens.astype(np.float32),
            (dotted / (tokens.sum(axis=1) + 1)).astype(np.float32),
        )

    @property
    def absent(self) -> int:
        return len(self.index)

    @property
    def token_count(self) -> float:
        return float(self.counts.sum(dtype=np.float64))


class AttestedForms(NamedTuple):
    """A row for each form of a known lexeme that the corpus has, in the order of the lexemes."""

    lexemes: Indices
    forms: Indices  # rows of the templates' forms
    words: Indices  # rows of the corpus
    cases: Indices  # of the lexemes
    counts: Floats  # in that letter case
    trust: Floats  # the chance that those tokens are not some unknown word's


def attested_forms(
    inventory: Inventory, corpus: Corpus, roots: Words, templates: Indices
) -> AttestedForms:
    found = []
    for block in blocks(max(len(roots), 1), _LEXEMES_AT_A_TIME):
        some = np.arange(len(roots))[block]
        owners, forms, hashes = inventory.inflect(roots, some, templates[some])
        words = corpus.index.find(hashes)
        seen = words != corpus.absent
        found.append((some[owners[seen]], forms[seen], words[seen]))
    lexemes, forms, words = map(np.concatenate, zip(*found, strict=True))
    cases = roots.cases[lexemes]
    trust = np.where(inventory.plurals_of_names[forms], _TRUST_IN_PLURAL_NAMES, 1)
    return AttestedForms(lexemes, forms, words, cases, corpus.counts[words, cases], trust)
