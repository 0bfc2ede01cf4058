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
from lexforge.ranking.words import CAPITALISED, CASES, RESPELLINGS, SMALL, Words

FOLDS = 10
_HEAD_SHARE = 0.55  # asked about by their commonest form, as in the queue
_UNATTESTED_SHARE = 0.06  # typed by someone, and not in the corpus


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
    whole, by_chance = np.ones(len(lexemes), np.float32), np.zeros(len(lexemes), bool)
    return _examples(pool, knowledge, lexemes, whole, by_chance, np.random.default_rng(0))


def queue_like_forms(
    pool: LexemePool, knowledge: Knowledge, lexemes: Indices, random: np.random.Generator
) -> Examples:
    """Heads, and forms of lexemes made rare: what a lexicon lacks is rarer than what it has."""
    lot = random.random(len(lexemes))
    is_head = lot < _HEAD_SHARE
    # A head's lexeme keeps 7 to 3,000 tokens at most, and another's up to 20.
    of_head, of_rare = random.uniform(2, 8, len(lot)), random.uniform(-1, 3, len(lot))
    most = np.exp(np.where(is_head, of_head, of_rare))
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
    """A form of each lexeme as the corpus spells it, or the lemma of one that the corpus lacks.

    It is the commonest form or, `by_chance`, any that is likely to survive the thinning.
    """
    inventory, attested = knowledge.inventory, pool.attested
    owners, rows = Ragged.of_rows(attested.lexemes, len(pool.roots)).pairs(lexemes)
    by_case = _unknown_tokens(knowledge, attested, rows, random)
    # From here on, a row is one form in one letter case.
    places, cases = np.nonzero(by_case)
    owners, rows, counts = owners[places], rows[places], by_case[places, cases]
    is_own_case = cases == attested.cases[rows]
    surviving = np.minimum(counts * (exposure[owners] + 1e-3), 1) * np.where(is_own_case, 1, 0.5)
    # With Gumbel noise, the best is a draw in proportion to `surviving`.
    lots = np.log(surviving) + random.gumbel(size=len(rows))
    merit = np.where(by_chance[owners], lots, np.log(counts))

    asked = pool.lemmas(inventory, lexemes)
    for row in Ragged.of_rows(owners).best(merit, 1).tolist():
        affix = inventory.templates.form_affixes[attested.forms[rows[row]]]
        word = inventory.affixes.spell(affix, pool.roots.texts[lexemes[owners[row]]])
        asked[owners[row]] = word if is_own_case[row] else RESPELLINGS[cases[row]](word)
    return Examples(lexemes, asked, exposure)


def _unknown_tokens(
    knowledge: Knowledge, attested: AttestedForms, rows: Indices, random: np.random.Generator
) -> Floats:
    """[row, letter case]: the tokens of these forms that are their lexeme's, and no known one's."""
    words, own_cases = attested.words[rows], attested.cases[rows]
    counts: Floats = knowledge.corpus.counts[words] * (knowledge.statistics.expected[words] == 0)
    counts *= np.array(CASES) >= own_cases[:, None]  # a word may gain capitals, but not lose them
    counts *= random.random((len(rows), 1)) < attested.trust[rows, None]
    # A capital inside a sentence belongs to a name that is spelt like the word: Jarecki, jarecki.
    inside = knowledge.contexts.inside[knowledge.contexts.rows[words, CAPITALISED]]
    counts[:, CAPITALISED] *= np.where(own_cases == SMALL, 1 - inside, 1)
    return counts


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
