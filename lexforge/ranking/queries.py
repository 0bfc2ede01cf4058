"""The words that are asked about, and what each of them may see of the corpus."""

from typing import NamedTuple, Self

import numpy as np

from lexforge.learning.arrays import Floats, Indices, Mask
from lexforge.learning.hashing import combine
from lexforge.ranking.corpus import Corpus
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import Words

WORDS_AT_A_TIME = 500


class Queries(NamedTuple):
    words: Words
    # The share of unknown forms' tokens that it sees. Training thins them to imitate rarer words.
    exposure: Floats
    # A known word must not count against the lexemes that it belongs to.
    sees_lexicon: Mask

    @classmethod
    def of(cls, knowledge: Knowledge, texts: list[str]) -> Self:
        words = Words(texts)
        return cls(words, np.ones(len(texts), np.float32), knowledge.is_unknown(words))


class Seen(NamedTuple):
    counts: Floats  # [word, letter case]
    own: Floats  # in the root's letter case
    expected: Floats  # from known lexemes; 0 for an unknown form
    contexts: Indices  # rows of `Contexts`


def look_up(
    knowledge: Knowledge, queries: Queries, askers: Indices, words: Indices, cases: Indices
) -> Seen:
    """What each asking query may know of a word of the corpus."""
    _, corpus, contexts, statistics = knowledge
    counts = corpus.counts[words]
    expected = statistics.expected[words, cases] * queries.sees_lexicon[askers]
    if (queries.exposure[askers] < 1).any():
        counts = _thinned(corpus, queries, askers, words, is_known=expected > 0)
        expected = expected * (queries.exposure[askers] > 0)
    rows = np.arange(len(words))
    # A common word may have been seen only at a sentence's start.
    spelt = np.where(counts[rows, cases] > 0, cases, counts.argmax(axis=1))
    has_contexts = (counts[rows, spelt] > 0) & (spelt >= cases)
    found = np.where(has_contexts, contexts.rows[words, spelt], len(contexts.sizes) - 1)
    return Seen(counts, counts[rows, cases], expected, found)


def _thinned(
    corpus: Corpus, queries: Queries, askers: Indices, words: Indices, is_known: Mask
) -> Floats:
    """The counts of `words` under each asker's exposure. At 0, it sees no corpus at all."""
    counts, asked = corpus.counts[words], queries.words.small.whole
    sees_corpus = queries.exposure[askers] > 0
    exposure = np.where(is_known & sees_corpus, 1, queries.exposure[askers])
    # Rounding goes up or down by chance, but alike for all proposals of one word.
    chance = (combine(asked[askers], words) >> np.uint64(54)) / np.float32(2**10)
    thinned: Floats = np.floor(counts * exposure[:, None] + chance[:, None]).astype(np.float32)
    # The word itself keeps a token, or it would not have been met.
    rows = np.flatnonzero((words == corpus.index.find(asked)[askers]) & sees_corpus)
    cells = rows, queries.words.cases[askers[rows]]
    thinned[cells] = np.maximum(thinned[cells], counts[cells] > 0)
    return thinned
