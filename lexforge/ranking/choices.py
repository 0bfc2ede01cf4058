"""The ranker's two choices, each described for a model.

The first, among a word's roots and inflection classes, settles the lemma and the forms. The second,
among the tables of one root and class, settles tags and optional forms.
"""

import numpy as np

from lexforge.learning.arrays import Indices, NamedArrays, Ragged, Scores, sums
from lexforge.ranking.features import analogy, attestation, neighbours
from lexforge.ranking.inventory import OPTIONAL
from lexforge.ranking.proposals import Proposals
from lexforge.ranking.queries import Queries
from lexforge.ranking.scorer import Choices
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import Words

_FINALISTS = 20
# Beyond the first few, a proposal this far behind in its prior is not worth a look.
_SURE_FINALISTS = 6
_HOPELESS = 7.0
# The prior prunes, is where the trees start from, and ranks alone in a lexicon too small for them.
_PRIOR_WEIGHTS = {
    "by_ending_2": 0.1,
    "by_ending_8": 0.5,
    "new_weight": 3.0,
    "overlap": 2.0,
    "overlap_with_known": 2.5,
    "missing": -1.0,
    "attested_part": -1.0,
    "query_share": 0.2,
    "is_lemma": 0.5,
}
# These are also given as their distance from the best among the word's proposals.
_COMPARED = (
    *("new_forms", "new_weight", "new_tokens", "new_share", "attested_share", "excess", "overlap"),
    *("missing", "too_many", "token_likelihood", "lemma_count", "lemma_residual", "by_ending_8"),
    *("by_lemma_8", "longest", "shared_lemma_end", "base_length", "known_forms"),
    *("form_analogues_3", "rare_analogues_3", "context_query", "context_all", "context_mean"),
    *("continued_class", "continued_kind", "continued_known_class", "query_share", "cue_sum"),
)


def class_choices(
    knowledge: Knowledge, queries: Queries, proposals: Proposals, roots: Words
) -> tuple[Proposals, Choices]:
    """Each word's most promising proposals."""
    inventory, statistics = knowledge.inventory, knowledge.statistics
    _, _, prior = _prior(knowledge, queries, proposals, roots)
    kept = Ragged.of_rows(proposals.word).best(prior, _FINALISTS)
    places = Ragged.of_rows(proposals.word[kept]).positions
    proposals = proposals.take(kept[(prior[kept] > -_HOPELESS) | (places < _SURE_FINALISTS)])

    forms, features, prior = _prior(knowledge, queries, proposals, roots)
    by_word, classes = Ragged.of_rows(proposals.word), proposals.inflection_class
    usual = statistics.usual_templates[classes]
    features |= attestation.support_features(forms) | attestation.misfit_features(forms)
    features |= attestation.query_features(knowledge, queries, proposals, roots, forms)
    features |= attestation.rivalry_features(proposals, forms, prior)
    features |= neighbours.class_context_features(knowledge, proposals, forms)
    features |= analogy.lemma_features(knowledge, proposals, roots)
    features |= analogy.derivation_features(knowledge, proposals, roots, usual)
    features |= analogy.continuation_features(knowledge, queries, proposals, roots, usual)
    features |= analogy.corpus_ending_features(knowledge, proposals, roots)
    explained = np.expm1(features["new_weight"]) + 0.5
    features |= {
        "coverage": explained / by_word.reduce(np.maximum, explained),
        "uses": np.log1p(statistics.class_uses[classes]),
        "mean_frequency": statistics.mean_frequency[classes],
        "slots": np.log(inventory.classes.slot_counts[classes]),
        "root_length": roots.small.lengths[proposals.root],
        "affix_length": queries.words.small.lengths[proposals.word]
        - roots.small.lengths[proposals.root],
        "lemma_ending_length": inventory.affixes.endings.lengths[
            inventory.classes.lemma_affixes[classes]
        ],
        "is_optional": proposals.slot == OPTIONAL,
    }
    prior = (
        prior
        + 2.5 * features["coverage"]
        + 0.5 * features["context_query"]
        + 0.3 * features["context_all"]
        - 6 * features["odd_capitals"]
    )
    return proposals, _choices(by_word, prior, features, _COMPARED)


def table_choices(
    knowledge: Knowledge,
    queries: Queries,
    proposals: Proposals,
    roots: Words,
    owners: Indices,
    templates: Indices,
) -> Choices:
    """Describe `templates`, each for the proposal at its position in `owners`."""
    inventory, statistics = knowledge.inventory, knowledge.statistics
    proposals, by_proposal = proposals.take(owners), Ragged.of_rows(owners)
    uses, every = statistics.template_uses[templates], inventory.templates
    kind_uses = sums(every.kinds, statistics.template_uses)[every.kinds[templates]]
    weights = uses + 0.3 * by_proposal.softmax(np.log(kind_uses + 1)) + 0.01
    start = weights / by_proposal.reduce(np.add, weights)
    features: NamedArrays = {
        "uses": np.log1p(uses),
        "kind_uses": np.log1p(kind_uses),
        "class_uses": np.log1p(proposals.lexemes[:, 0]),
        "root_end": every.hashed_root_ends.lengths[templates],
        "class_longest": (proposals.lexemes > 0).sum(axis=1),
        "case": roots.cases[proposals.root],
        "root_length": roots.small.lengths[proposals.root],
        "options": by_proposal.lengths[by_proposal.rows],
        "optional_forms": every.form_counts[templates]
        - inventory.classes.slot_counts[proposals.inflection_class],
        "tag_parts": (every.tag_parts[templates] > 0).sum(axis=1),
    }
    for name, ids in (("tagging", every.tagging_ids), ("table", every.table_ids)):
        counts = analogy.lexemes_by_ending(knowledge, roots, proposals.root, ids[templates])
        chances = analogy.interpolate(counts, proposals.lexemes, start)
        features |= {f"{name}_{n}": chances[:, n] for n in (0, 1, 2, 3, 5, 8)}
        features[f"{name}_longest"] = (counts > 0).sum(axis=1)
    features |= analogy.derivation_features(knowledge, proposals, roots, templates)
    features |= analogy.continuation_features(knowledge, queries, proposals, roots, templates)
    features |= neighbours.table_context_features(knowledge, queries, proposals, roots, templates)
    prior = (features["table_2"] + features["table_8"]) / 2 + features["optional_attested"]
    prior += 0.5 * features["context_all"]
    compared = (
        "optional_attested",
        "context_query",
        "context_all",
        "context_mean",
        "count_fit",
        "cue_sum",
        "continued_kind",
        "continued_known_kind",
    )
    return _choices(by_proposal, prior, features, compared)


def _prior(
    knowledge: Knowledge, queries: Queries, proposals: Proposals, roots: Words
) -> tuple[attestation.ProposedForms, NamedArrays, Scores]:
    forms = attestation.ProposedForms(knowledge, queries, proposals, roots)
    features = attestation.prior_features(forms, proposals, knowledge)
    features |= {f"by_ending_{n}": proposals.by_ending[:, n] for n in (0, 1, 2, 3, 4, 6, 8)}
    prior = np.sum([weight * features[name] for name, weight in _PRIOR_WEIGHTS.items()], axis=0)
    return forms, features, prior - Ragged.of_rows(proposals.word).reduce(np.maximum, prior)


def _choices(
    lists: Ragged, prior: Scores, features: NamedArrays, compared: tuple[str, ...]
) -> Choices:
    features["prior"] = prior = np.log(lists.softmax(prior) + 1e-9)
    for name in compared:
        features[f"{name}_behind"] = lists.reduce(np.maximum, features[name]) - features[name]
    table = np.empty((len(features), len(prior)), np.float32)
    for row, column in zip(table, features.values(), strict=True):
        row[:] = column
    return Choices(lists.lengths, prior, table.T, list(features))
