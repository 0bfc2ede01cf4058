"""What a lexicon and a corpus say of inflection classes. It is counted, so it renews quickly."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Hashes, Indices, Mask, best_of_each, sums
from lexforge.learning.hashing import CountTable, HashIndex, combine
from lexforge.ranking.contexts import Contexts
from lexforge.ranking.corpus import Corpus, attested_forms
from lexforge.ranking.cues import CommonCues, continuation_lift, derivation_cues
from lexforge.ranking.inventory import OPTIONAL, Inventory
from lexforge.ranking.words import CAPITALISED, CAPITALS, CASES, SMALL, Words

LONGEST_END = 8  # letters of a root
LONGEST_LEMMA_END = 12
_OPTIONAL_SHARE = 0.001  # of a lexeme's tokens, for each comparative or possessive
# A class's own lexemes outweigh what its labels suggest once there are more than this many.
_LABEL_PRIOR = 2.0
# And all forms are equally likely until the corpus has shown about this many lexemes.
_EVEN_PRIOR = 20.0
_CAPITALISED_SHARE = 0.1  # of a word's tokens, which open sentences and stand in headlines


@dataclass(frozen=True)
class Parses:
    """For each affix, the ways to read it: an inflection class, and a slot or OPTIONAL."""

    counts: Counts
    classes: Indices
    slots: Indices


@dataclass(frozen=True)
class SlotLabels:
    """For each slot, its labels, with each one's share of the slot's tokens."""

    counts: Counts
    labels: Indices
    shares: Floats


@dataclass(frozen=True)
class Statistics:
    available: Mask  # by template: it may be proposed
    template_uses: Counts
    class_uses: Counts
    usual_templates: Indices  # by class
    retagged: Indices  # by class: the retagged template whose origin has most lexemes, if any
    mean_frequency: Floats  # by class: the mean logarithm of its lexemes' counts
    parses: Parses
    slot_labels: SlotLabels
    label_frequency: Floats
    slot_shares: Floats  # each slot's usual share of a lexeme's tokens
    expected: Floats  # like the corpus's counts: the tokens that known lexemes account for
    lexemes: CountTable  # by each `ending_key` that they have, and by each cue with each tag
    lemma_index: HashIndex  # known lemmas in small letters
    lemma_templates: Indices  # the commonest homonym's, and at last -1
    cues: CommonCues
    continuations_by_class: Floats  # see `continuation_lift`
    continuations_by_kind: Floats

    def share_of(self, slots: Indices) -> Floats:
        return _share_of(slots, self.slot_shares)


class Knowledge(NamedTuple):
    """All that candidates are drawn from and judged by."""

    inventory: Inventory
    corpus: Corpus
    contexts: Contexts
    statistics: Statistics

    def is_unknown(self, words: Words) -> Mask:
        """Whether no lexeme accounts for each word's occurrences in the corpus."""
        rows = self.corpus.index.find(words.small.whole)
        return np.asarray(self.statistics.expected[rows, words.cases] == 0)

    def has_contexts(self, words: Words) -> Mask:
        """Whether running text has each word, and not only a frequency list."""
        rows = self.contexts.rows[self.corpus.index.find(words.small.whole), words.cases]
        return np.asarray(self.contexts.sizes[rows] > 0)

    def lexeme_counts(self, keys: Hashes) -> Floats:
        return self.statistics.lexemes[keys][..., 0].astype(np.float32)


def ending_key(group: Hashes, cases: Indices, endings: Hashes) -> Hashes:
    """Stands for the lexemes of a class, tagging or word class with this letter case and ending."""
    return combine(combine(group, cases), endings)


class LexemeCounter:
    """Counts statistics over all lexemes or, for training, over some of them."""

    def __init__(self, inventory: Inventory, corpus: Corpus, cues: CommonCues) -> None:
        self.inventory, self.corpus = inventory, corpus
        self.attested = attested_forms(
            inventory, corpus, inventory.lexeme_roots, inventory.lexeme_templates
        )
        self._lemmas = Words(inventory.lemmas)
        every = np.ones(len(inventory.lemmas), bool)
        self._frequency = self._own_tokens(every)[1]
        derivation = derivation_cues(self._lemmas, inventory, corpus, *self._lemma_table(every))
        owners, keys = map(np.concatenate, zip(*self._keys(derivation), strict=True))
        distinct, self._key_rows = np.unique(keys, return_inverse=True)
        self._key_owners, self._key_index = owners, HashIndex(distinct)
        self._cues, self._continued = cues, cues.attested(inventory.lexeme_roots, corpus)

    def count(self, among: Mask | None = None) -> Statistics:
        inventory, templates = self.inventory, self.inventory.templates
        among = np.ones(len(inventory.lemmas), bool) if among is None else among
        classes, class_count = inventory.lexeme_classes[among], len(inventory.classes.ids)
        uses = np.bincount(inventory.lexeme_templates[among], minlength=len(templates.classes))
        class_uses = np.bincount(classes, minlength=class_count)
        # A template that only hidden lexemes use hides with them, and so do its retaggings.
        is_spare = templates.unused & (~templates.is_retagged | (uses > 0)[templates.origins])
        available = (uses > 0) | is_spare
        own, totals = self._own_tokens(among)
        slot_labels, label_frequency, shares = self._slot_shares(own, totals, uses)
        lent = uses[templates.origins] * templates.is_retagged
        keys = self._key_rows[among[self._key_owners]]
        key_counts = np.bincount(keys, minlength=len(self._key_index) + 1).astype(np.int32)
        lemma_index, lemma_templates = self._lemma_table(among)
        frequency_sums = sums(classes, np.log1p(totals[among]), class_count)
        continued = self._continued[among]
        kinds = templates.kinds[inventory.lexeme_templates[among]]
        return Statistics(
            available=available,
            template_uses=uses,
            class_uses=class_uses,
            # What is lent stays under 1, so it only decides ties.
            usual_templates=templates.by_class.best(uses + lent / (lent + 1), 1),
            retagged=templates.by_class.best(lent.astype(float), 1),
            mean_frequency=frequency_sums / np.maximum(class_uses, 1),
            parses=self._parses(available),
            slot_labels=slot_labels,
            label_frequency=label_frequency,
            slot_shares=shares,
            expected=self._expected(among, own, totals, shares),
            lexemes=CountTable(self._key_index, key_counts[:, None]),
            lemma_index=lemma_index,
            lemma_templates=lemma_templates,
            cues=self._cues,
            continuations_by_class=continuation_lift(continued, classes, class_count),
            continuations_by_kind=continuation_lift(continued, kinds, len(inventory.kinds)),
        )

    def _keys(self, derivation: Hashes) -> list[tuple[Indices, Hashes]]:
        """Pairs of a lexeme and a key under which it is counted."""
        inventory, roots = self.inventory, self.inventory.lexeme_roots
        templates, used = inventory.templates, inventory.lexeme_templates
        word_classes = inventory.classes.word_class_ids[inventory.lexeme_classes]
        by_root = (
            inventory.classes.ids[inventory.lexeme_classes],
            templates.tagging_ids[used],
            templates.table_ids[used],
        )
        by_lemma = word_classes, np.zeros_like(word_classes)  # 0 is any word class
        found: list[tuple[Indices, Hashes]] = []
        for words, longest, groups in (
            (roots, LONGEST_END, by_root),
            (self._lemmas, LONGEST_LEMMA_END, by_lemma),
        ):
            owners, letters = np.nonzero(np.arange(longest + 1) <= words.small.lengths[:, None])
            endings = words.small.suffix(owners, letters)
            found += [(owners, ending_key(x[owners], roots.cases[owners], endings)) for x in groups]
        tags = np.column_stack([word_classes, templates.tag_parts[used]])
        owners, places = np.nonzero(tags)
        return found + [(owners, combine(tags[owners, places], x[owners])) for x in derivation.T]

    def _lemma_table(self, among: Mask) -> tuple[HashIndex, Indices]:
        lemmas, templates = self._lemmas.small.whole[among], self.inventory.lexeme_templates[among]
        commonest = best_of_each(lemmas, self._frequency[among])
        return HashIndex(lemmas[commonest]), np.append(templates[commonest], -1)

    def _parses(self, available: Mask) -> Parses:
        inventory, templates = self.inventory, self.inventory.templates
        forms = np.flatnonzero(available[templates.forms.rows])
        affixes = templates.form_affixes[forms]
        classes = templates.classes[templates.forms.rows[forms]]
        keys = affixes.astype(np.int64) * len(inventory.classes.ids) + classes
        _, kept = np.unique(keys, return_index=True)
        counts = np.bincount(affixes[kept], minlength=len(inventory.affixes.listed))
        return Parses(counts, classes[kept], templates.form_slots[forms[kept]])

    def _own_tokens(self, among: Mask) -> tuple[Floats, Floats]:
        """The tokens that each attested form owes to its lexeme, and each lexeme's total.

        Homographs first share a form's tokens equally, then by how well their other forms do.
        """
        lexemes, forms, words, cases, counts, _ = self.attested
        cells, counted = words * len(CASES) + cases, among[lexemes]
        equal = counts * counted / np.maximum(sums(cells, counted)[cells], 1) ** 2
        strength = (sums(lexemes, np.sqrt(equal), len(among))[lexemes] ** 2 + 1e-3) * counted
        own = counts * strength / (sums(cells, strength)[cells] + 1e-9)
        own *= self.inventory.templates.form_slots[forms] != OPTIONAL
        return own, sums(lexemes, own, len(among))

    def _expected(self, among: Mask, own: Floats, totals: Floats, slot_shares: Floats) -> Floats:
        lexemes, forms, words, cases, *_ = self.attested
        slots = self.inventory.templates.form_slots[forms]
        shares = _share_of(slots, slot_shares)
        # A form is expected from the lexeme's other forms, or an unknown homograph would hide.
        rate = (totals[lexemes] - own + 1) / np.maximum(1 - shares, 0.1)
        tokens = np.where(shares > 0.99, own + 1, rate) * shares * among[lexemes]
        expected = sums(words * len(CASES) + cases, tokens, self.corpus.counts.size)
        expected = expected.astype(np.float32).reshape(self.corpus.counts.shape)
        expected[:, CAPITALISED] += _CAPITALISED_SHARE * expected[:, SMALL]
        expected[:, CAPITALS] += _CAPITALISED_SHARE * expected[:, CAPITALISED]
        return expected

    def _slot_shares(
        self, own: Floats, totals: Floats, uses: Counts
    ) -> tuple[SlotLabels, Floats, Floats]:
        """Classes with few lexemes borrow their slots' shares from others, by way of labels."""
        inventory, templates = self.inventory, self.inventory.templates
        slots, size = inventory.classes.slots, len(inventory.classes.slot_affixes)
        # Each lexeme has at most one vote, which it shares among its slots by their tokens.
        # Optional forms own no tokens, so any slot will do for them.
        attested_slots = np.maximum(templates.form_slots[self.attested.forms], 0)
        parts = own * self.attested.trust / (totals[self.attested.lexemes] + 5)
        observed = sums(attested_slots, parts, size)
        evidence = slots.reduce(np.add, observed)

        # A row for each `slot` and `label`, with the share of the class's lexemes `having` it.
        forms = np.flatnonzero(templates.form_slots != OPTIONAL)
        owners, items = inventory.readings.pairs(templates.form_readings[forms])
        keys = templates.form_slots[forms[owners]].astype(np.int64) * len(inventory.labels)
        pairs, places = np.unique(keys + inventory.reading_labels[items], return_inverse=True)
        slot, label = np.divmod(pairs, len(inventory.labels))
        weight = templates.by_class.softmax(np.log(uses + 0.1))  # of each template in its class
        having = sums(places, weight[templates.forms.rows[forms[owners]]])

        # Expectation maximisation: a slot's tokens go to its labels as those are frequent.
        frequency = np.ones(len(inventory.labels))
        for _ in range(5):
            due = sums(slot, having * frequency[label], size)
            part = having * frequency[label] / due[slot]
            tokens = sums(label, observed[slot] * part, len(frequency))
            frequency = (tokens + 0.01) / (sums(label, having * evidence[slot], len(frequency)) + 1)
        prior = due / slots.reduce(np.add, due)
        shares = (observed + _LABEL_PRIOR * prior) / (evidence + _LABEL_PRIOR)
        even = 1 / slots.lengths[slots.rows]
        shares += _EVEN_PRIOR / (_EVEN_PRIOR + observed.sum()) * (even - shares)
        kept = part > 0.01
        label_counts = np.bincount(slot[kept], minlength=size)
        labels = SlotLabels(label_counts, label[kept], part[kept].astype(np.float32))
        return labels, frequency, shares.astype(np.float32)


def _share_of(slots: Indices, slot_shares: Floats) -> Floats:
    return np.where(slots == OPTIONAL, _OPTIONAL_SHARE, slot_shares[slots])
