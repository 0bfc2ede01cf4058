"""Training examples from the lexicon itself: a hidden lexeme, and a form to ask about."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from lexforge.learning.arrays import Floats, Hashes, Indices, Mask, Ragged, blocks, sums
from lexforge.learning.hashing import CountTable, combine
from lexforge.ranking.corpus import AttestedForms
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.queries import WORDS_AT_A_TIME, Queries
from lexforge.ranking.statistics import Knowledge, LexemeCounter
from lexforge.ranking.words import CAPITALISED, SMALL, Words

FOLDS = 10
_HEAD_SHARE = 0.55  # asked about by their commonest form, as in the queue
_UNATTESTED_SHARE = 0.06  # typed by someone, and not in the corpus
_RESPELLINGS = (str, lambda word: word[:1].upper() + word[1:], str.upper)


class Examples(NamedTuple):
    lexemes: Indices
    words: list[str]
    exposure: Floats  # see Queries

    def batches(self) -> Iterator["Examples"]:
        """At least one, even if it is empty."""
        for block in blocks(max(len(self.words), 1), WORDS_AT_A_TIME):
            yield Examples(self.lexemes[block], self.words[block], self.exposure[block])

    def queries(self) -> Queries:
        return Queries(Words(self.words), self.exposure, np.ones(len(self.words), bool))


def folds_of(inventory: Inventory) -> Indices:
    """Homonyms hide together, and a lexeme stays in its fold as the lexicon grows."""
    return np.array([zlib.crc32(lemma.encode()) % FOLDS for lemma in inventory.lemmas], np.int64)


class LexemePool(NamedTuple):
    """Lexemes to make examples of."""

    roots: Words
    templates: Indices
    attested: AttestedForms

    @classmethod
    def of_lexicon(cls, counter: LexemeCounter) -> Self:
        inventory = counter.inventory
        return cls(inventory.lexeme_roots, inventory.lexeme_templates, counter.attested)

    @property
    def tokens(self) -> Floats:
        return sums(self.attested.lexemes, self.attested.counts, len(self.roots))

    def lemmas(self, inventory: Inventory, lexemes: Indices) -> list[str]:
        classes = inventory.templates.classes[self.templates[lexemes]]
        return inventory.lemmas_of(self.roots, lexemes, classes)


def head_forms(pool: LexemePool, knowledge: Knowledge, lexemes: Indices) -> Examples:
    """Each lexeme's commonest form that `knowledge` lacks, which would head its card."""
    whole = np.ones(len(lexemes), np.float32)
    return _examples(
        pool, knowledge, lexemes, whole, np.zeros(len(lexemes), bool), np.random.default_rng(0)
    )


def queue_like_forms(
    pool: LexemePool, knowledge: Knowledge, lexemes: Indices, random: np.random.Generator
) -> Examples:
    """Heads, and forms of lexemes made rare: what a lexicon lacks is rarer than what it has."""
    lot = random.random(len(lexemes))
    is_head = lot < _HEAD_SHARE
    most = np.exp(
        np.where(is_head, random.uniform(2, 8, len(lot)), random.uniform(-1, 3, len(lot)))
    )
    exposure = np.minimum(most / (pool.tokens[lexemes] + 1e-3), 1) * (lot < 1 - _UNATTESTED_SHARE)
    return _examples(pool, knowledge, lexemes, exposure.astype(np.float32), ~is_head, random)


def _examples(
    pool: LexemePool,
    knowledge: Knowledge,
    lexemes: Indices,
    exposure: Floats,
    by_chance: Mask,
    random: np.random.Generator,
) -> Examples:
    """A form of each lexeme as the corpus spells it, or the lemma of one that the corpus lacks."""
    inventory, attested = knowledge.inventory, pool.attested
    owners, rows = Ragged.of_rows(attested.lexemes, len(pool.roots)).pairs(lexemes)
    words, own_cases = attested.words[rows], attested.cases[rows]
    counts = knowledge.corpus.counts[words] * (knowledge.statistics.expected[words] == 0)
    counts *= np.arange(counts.shape[1]) >= own_cases[:, None]
    counts *= random.random((len(rows), 1)) < attested.trust[rows, None]
    # A capital inside a sentence belongs to a name that is spelt like the word: Jarecki, jarecki.
    inside = knowledge.contexts.inside[knowledge.contexts.rows[words, CAPITALISED]]
    counts[:, CAPITALISED] *= np.where(own_cases == SMALL, 1 - inside, 1)
    forms, cases = np.nonzero(counts)
    owners, counts = owners[forms], counts[forms, cases]
    surviving = np.minimum(counts * (exposure[owners] + 1e-3), 1) * np.where(
        cases == own_cases[forms], 1, 0.5
    )
    merit = np.where(
        by_chance[owners], np.log(surviving) + random.gumbel(size=len(forms)), np.log(counts)
    )
    chosen = Ragged.of_rows(owners).best(merit, 1)

    asked = pool.lemmas(inventory, lexemes)
    affixes = inventory.templates.form_affixes[attested.forms[rows[forms[chosen]]]]
    respelt = cases[chosen] * (cases[chosen] != own_cases[forms[chosen]])
    for owner, affix, case in zip(
        owners[chosen].tolist(), affixes.tolist(), respelt.tolist(), strict=True
    ):
        word = inventory.affixes.spell(affix, pool.roots.texts[lexemes[owner]])
        asked[owner] = _RESPELLINGS[case](word)
    return Examples(lexemes, asked, exposure)


class AnswerKey:
    """Tells right candidates from wrong ones, by the hashes of their lemmas.

    Any lexeme of the lexicon is right, since two hidden ones may share a form.
    """

    def __init__(self, inventory: Inventory) -> None:
        self._inventory, templates = inventory, inventory.templates
        lemmas = Words(inventory.lemmas).exact.whole
        owners, entries = Ragged(templates.entry_counts).pairs(inventory.lexeme_templates)
        truths = [
            combine(lemmas, inventory.classes.word_class_ids[inventory.lexeme_classes]),
            combine(lemmas[owners], templates.entry_class_ids[entries]),
            combine(lemmas[owners], templates.entry_tagging_ids[entries]),
            combine(lemmas, templates.table_ids[inventory.lexeme_templates]),
        ]
        self._truths = CountTable.of(np.concatenate(truths))

    def has(self, roots: Words, root: Indices, classes: Indices, ids: Hashes) -> Mask:
        """Whether the lexicon has each lemma with this word class, class, tagging or table."""
        lemmas = self._inventory.lemma_hashes(roots, root, classes)
        return self._truths[combine(lemmas, ids)][:, 0] > 0
