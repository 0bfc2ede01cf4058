"""How well the corpus bears out each proposal: which forms occur, and in what proportions."""

import numpy as np

from lexforge.learning.arrays import Floats, Mask, NamedArrays, Ragged, Scores, shared_sums, sums
from lexforge.learning.hashing import combine
from lexforge.ranking.proposals import Proposals
from lexforge.ranking.queries import Queries, look_up
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import CAPITALISED, SMALL, Words

_STRAY_CAPITALS = 0.03  # of a common word's tokens, as in titles and the names of offices


class ProposedForms:
    """A row for each form of a proposal that the corpus has. `owners` tells whose it is.

    A form is `known` if a lexeme of the lexicon has it too. Only the `new` tokens, those of other
    forms, are sure to be the proposal's own, so they set its `rate`: its likely number of tokens.
    """

    def __init__(
        self, knowledge: Knowledge, queries: Queries, proposals: Proposals, roots: Words
    ) -> None:
        inventory, corpus, _, statistics = knowledge
        classes = inventory.classes
        every_owner, every_slot = classes.slots.pairs(proposals.inflection_class)
        affixes = classes.slot_affixes[every_slot]
        words = corpus.index.find(
            inventory.affixes.attach(affixes, roots, proposals.root[every_owner])
        )
        rows = np.flatnonzero(words != corpus.absent)
        self.table_sizes = classes.slot_counts[proposals.inflection_class]
        self.owners, self.slots, self.words = every_owner[rows], every_slot[rows], words[rows]

        # How often each form occurs in the root's letter case, and in the others.
        self.cases, askers = roots.cases[proposals.root][self.owners], proposals.word[self.owners]
        self.seen = seen = look_up(knowledge, queries, askers, self.words, self.cases)
        self.other_case = seen.counts.sum(axis=1) - seen.own
        # In a small corpus, a common word's form may have been seen only at a sentence's start.
        unclaimed = statistics.expected[self.words, CAPITALISED] == 0
        in_small_letters = queries.words.cases[askers] == SMALL
        self.count = np.maximum(seen.own, (self.other_case > 0) & unclaimed & in_small_letters)
        self.attested, self.known = self.count > 0, seen.expected > 0
        self.new = self.count * ~self.known
        self.share = statistics.slot_shares[self.slots]

        self.known_share = self.total(self.share * self.known)
        self.free_share = np.maximum(1 - self.known_share, 0.02)
        # Square roots keep one frequent homograph from setting the lexeme's frequency.
        self.rate = (self.total(np.sqrt(self.new * self.share)) / self.free_share) ** 2

        # For every slot, attested or not: the logarithm of the tokens that are due and absent.
        missing = np.log1p(self.rate[every_owner] * statistics.slot_shares[every_slot])
        missing[rows[self.attested]] = 0
        self.missing = sums(every_owner, missing)

    def total(self, values: Floats | Mask) -> Floats:
        """For each proposal, the sum over its forms."""
        return sums(self.owners, values, len(self.table_sizes)).astype(np.float32)

    def greatest(self, values: Floats) -> Floats:
        """For each proposal, the greatest value of its forms, or 0."""
        found = np.zeros(len(self.table_sizes), np.float32)
        np.maximum.at(found, self.owners, values.astype(np.float32))
        return found


def prior_features(forms: ProposedForms, proposals: Proposals, knowledge: Knowledge) -> NamedArrays:
    """The few that the prior needs."""
    total, share, count, new = forms.total, forms.share, forms.count, forms.new
    explained = total(np.log1p(new))
    return {
        "new_weight": np.log1p(explained),
        "coverage": (explained + 0.5)
        / Ragged.of_rows(proposals.word).reduce(np.maximum, explained + 0.5),
        # Bhattacharyya's measure of how alike the forms' counts and the slots' usual shares are.
        "overlap": np.sqrt(forms.rate / (total(new) + 1e-3) * forms.free_share),
        "overlap_with_known": total(np.sqrt(count * share)) / np.sqrt(total(count) + 1e-3),
        "missing": np.log1p(forms.missing),
        "attested_part": total(forms.attested) / forms.table_sizes,
        "query_share": np.log(knowledge.statistics.share_of(proposals.slot)),
        "is_lemma": proposals.slot
        == knowledge.inventory.classes.lemma_slots[proposals.inflection_class],
    }


def support_features(forms: ProposedForms) -> NamedArrays:
    """How much of the table the corpus has, and whether in the class's usual proportions."""
    total, share, new = forms.total, forms.share, forms.new
    residual = (np.log1p(new) - np.log1p(forms.rate[forms.owners] * share)) * (new > 0)
    return {
        "new_forms": np.log1p(total(new > 0)),
        "new_tokens": np.log1p(total(new)),
        "new_share": total(share * (new > 0)),
        "known_forms": np.log1p(total(forms.known)),
        "known_share": forms.known_share,
        "attested_share": total(share * forms.attested),
        "rate": np.log1p(forms.rate),
        "too_many": np.log1p(total(np.maximum(residual, 0) ** 2)),
        "worst_residual": forms.greatest(residual),
        "token_likelihood": total(new * np.log(share)) / (total(new) + 1),
        "form_likelihood": total((new > 0) * np.log(share)) / (total(new > 0) + 0.1),
        "rarest_attested": forms.greatest(-np.log(share) * (new > 0)),
    }


def query_features(
    knowledge: Knowledge, queries: Queries, proposals: Proposals, roots: Words, forms: ProposedForms
) -> NamedArrays:
    """Whether the word and the lemma are as frequent as their slots suggest, and their capitals."""
    inventory, corpus, contexts, statistics = knowledge
    words = corpus.index.find(queries.words.small.whole)[proposals.word]
    cases, as_typed = roots.cases[proposals.root], queries.words.cases[proposals.word]
    seen = look_up(knowledge, queries, proposals.word, words, cases)
    count, tokens = np.log1p(seen.own), seen.counts.sum(axis=1)
    lemma_slots = inventory.classes.lemma_slots[proposals.inflection_class]
    lemma_count = np.log1p(forms.total(forms.count * (forms.slots == lemma_slots[forms.owners])))

    inside = contexts.inside[contexts.rows[words, as_typed]]
    odd = inside * seen.counts[np.arange(len(words)), as_typed] - _STRAY_CAPITALS * seen.own
    small, capitalised, _ = forms.seen.counts.T
    named = capitalised * contexts.inside[contexts.rows[forms.words, CAPITALISED]]
    return {
        "query_count": count,
        "query_residual": count - np.log1p(forms.rate * statistics.share_of(proposals.slot)),
        "query_behind": np.maximum(np.log1p(forms.greatest(forms.new)) - count, 0),
        "lemma_count": lemma_count,
        "lemma_residual": lemma_count - np.log1p(forms.rate * statistics.share_of(lemma_slots)),
        # A word that no text has was typed by someone, most likely as a lemma.
        "typed_lemma": (tokens == 0) & (proposals.slot == lemma_slots),
        "dotted": corpus.dotted[words] * (tokens > 0),
        "case": cases,
        "query_case": as_typed,
        "query_other_case": np.log1p(tokens - seen.own) - count,
        "other_case": np.log1p(forms.total(forms.other_case)) - np.log1p(forms.total(forms.count)),
        # Capitals inside a sentence, which a lemma in small letters would leave unexplained.
        "odd_capitals": np.tanh(np.maximum(odd, 0)) * (as_typed != cases),
        "capitals_inside": np.log1p(forms.total(named)) - np.log1p(forms.total(small)),
    }


def rivalry_features(proposals: Proposals, forms: ProposedForms, prior: Scores) -> NamedArrays:
    """Forms that the word's likely proposals explain and this one does not, and the reverse."""
    by_word, weight = Ragged.of_rows(proposals.word), np.log1p(forms.new)
    chances = by_word.softmax(prior)
    rows = np.flatnonzero(forms.new)
    owners = forms.owners[rows]
    form_keys = combine(proposals.word[owners], forms.words[rows], forms.cases[rows])
    # The chance that the right proposal has this form.
    support = np.zeros(len(weight), np.float32)
    support[rows] = shared_sums(form_keys, chances[owners])
    usually_explained = by_word.reduce(np.add, chances * forms.total(weight))
    return {
        "unexplained": np.log1p(np.maximum(usually_explained - forms.total(support * weight), 0)),
        "explained_alone": np.log1p(np.maximum(forms.total((1 - support) * weight), 0)),
    }
