"""Whether the words around a candidate's forms suit the tags that it gives them."""

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Indices, Mask, NamedArrays, Ragged, sums
from lexforge.ranking.features.attestation import ProposedForms
from lexforge.ranking.inventory import OPTIONAL
from lexforge.ranking.proposals import Proposals
from lexforge.ranking.queries import Queries, look_up
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import Words


def class_context_features(
    knowledge: Knowledge, proposals: Proposals, forms: ProposedForms
) -> NamedArrays:
    contexts, by_slot = knowledge.contexts, knowledge.statistics.slot_labels
    rows = np.flatnonzero((contexts.sizes[forms.seen.contexts] > 0) & ~forms.known)
    owners, words = forms.owners[rows], forms.seen.contexts[rows]
    places, items = Ragged(by_slot.counts).pairs(forms.slots[rows])
    lifts = contexts.lift(words[places], by_slot.labels[items]) * by_slot.shares[items]
    fit = np.log(sums(places, lifts, len(rows)) + 1e-4)
    is_query = forms.slots[rows] == proposals.slot[owners]
    return _summed(owners, len(proposals.word), fit, contexts.sizes[words], is_query)


def table_context_features(
    knowledge: Knowledge, queries: Queries, proposals: Proposals, roots: Words, templates: Indices
) -> NamedArrays:
    """`proposals` has a row for each of the `templates`. Optional forms count here too."""
    inventory, corpus, contexts, statistics = knowledge
    owners, forms, hashes = inventory.inflect(roots, proposals.root, templates)
    words = corpus.index.find(hashes)
    in_corpus = words != corpus.absent
    owners, forms, hashes, words = (each[in_corpus] for each in (owners, forms, hashes, words))
    askers, cases = proposals.word[owners], roots.cases[proposals.root[owners]]
    seen = look_up(knowledge, queries, askers, words, cases)
    is_optional = inventory.templates.form_slots[forms] == OPTIONAL
    optional = sums(owners, np.log1p(seen.own) * is_optional * (seen.expected == 0), len(templates))

    rows = np.flatnonzero((contexts.sizes[seen.contexts] > 0) & (seen.expected == 0) & ~is_optional)
    places, items = inventory.readings.pairs(inventory.templates.form_readings[forms[rows]])
    labels = inventory.reading_labels[items]
    weights = statistics.label_frequency[labels]
    lifts = contexts.lift(seen.contexts[rows][places], labels) * weights
    fit = np.log(sums(places, lifts, len(rows)) / sums(places, weights, len(rows)) + 1e-4)
    is_query = hashes[rows] == queries.words.small.whole[askers[rows]]
    features = _summed(
        owners[rows], len(templates), fit, contexts.sizes[seen.contexts[rows]], is_query
    )

    # A frequent form should have frequent labels.
    places, items = inventory.readings.pairs(inventory.templates.form_readings[forms])
    due = sums(places, statistics.label_frequency[inventory.reading_labels[items]], len(forms))
    new = np.log1p(seen.own) * (seen.expected == 0) * ~is_optional
    features["count_fit"] = sums(owners, new * np.log(due), len(templates))
    features["new_weight"] = sums(owners, new, len(templates))
    return features | {"optional_attested": np.log1p(optional)}


def _summed(
    owners: Indices, size: int, fit: Floats, contexts: Counts, is_query: Mask
) -> NamedArrays:
    """Contexts of one word repeat each other, so they weigh as the root of their number."""
    weights = np.sqrt(contexts.astype(np.float32))
    total = sums(owners, fit * weights, size)
    return {
        "context_query": sums(owners, fit * weights * is_query, size),
        # Or the table with most forms would always win.
        "context_all": np.sign(total) * np.log1p(abs(total)),
        "context_mean": total / (sums(owners, weights, size) + 0.5),
        "contexts": sums(owners, contexts * is_query, size),
    }
