"""The ranker's two choices, each described for a model.

The first, among a word's roots and inflection classes, settles the lemma and the forms. The second,
among the tables of one root and class, settles tags and optional forms.
"""

import numpy as np

from lexforge.learning.arrays import Indices, NamedArrays, Ragged, Scores, shared_sums, sums
from lexforge.learning.hashing import combine
from lexforge.ranking.features import analogy, attestation, names, neighbours
from lexforge.ranking.proposals import Proposals, lexemes_by_ending
from lexforge.ranking.queries import Queries
from lexforge.ranking.scorer import Choices
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import SMALL, Words

_FINALISTS = 20
# Beyond the first few, a proposal this far behind in its prior is not worth a look.
_SURE_FINALISTS = 6
_HOPELESS = 9.0
_GROWN_LEXEMES = 2000
# The prior prunes, is where the trees start from, and ranks alone in a lexicon too small for them.
_PRIOR_WEIGHTS = {
    "by_ending_2": 0.05,
    "by_ending_8": 0.58,
    "coverage": 6.5,
    "overlap_with_known": 5.5,
    "missing": -1.8,
    "attested_part": -2.0,
    "query_share": 0.15,
    "is_lemma": 0.4,
}
# These cost more, and join the prior once it has pruned.
_LATER_WEIGHTS = {
    "typed_lemma": 1.0,
    "closed": -3.0,
    "uninflected": -4.0,
    "context_query": 0.45,
    "context_all": 0.7,
    "odd_capitals": -8.0,
}
_TABLE_WEIGHTS = {"table_2": 0.5, "table_8": 0.5, "optional_attested": 1.0, "context_all": 1.0}
# These are also given as their distance from the best among the word's proposals.
_COMPARED = (
    *("new_forms", "new_weight", "new_tokens", "new_share", "attested_share", "known_forms"),
    *("too_many", "lemma_count", "query_share", "by_ending_8", "by_lemma_8", "cue_sum"),
    *("context_query", "context_all", "context_mean", "continued_class", "continued_known_class"),
)
_COMPARED_TABLES = (
    *("optional_attested", "count_fit", "cue_sum", "continued_kind", "continued_known_kind"),
    *("context_query", "context_all", "context_mean"),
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
    features |= attestation.support_features(forms)
    features |= attestation.query_features(knowledge, queries, proposals, roots, forms)
    features |= attestation.rivalry_features(proposals, forms, prior)
    features |= neighbours.class_context_features(knowledge, proposals, forms)
    features |= analogy.lemma_features(knowledge, proposals, roots)
    features |= analogy.derivation_features(knowledge, proposals, roots, usual)
    features |= analogy.continuation_features(knowledge, queries, proposals, roots, usual)
    features |= _tags(knowledge, usual)
    features |= names.class_features(knowledge, proposals, roots)
    # A young lexicon is rich in little words, but the words that it lacks are not like them.
    youth = max(1 - len(inventory.lemmas) / _GROWN_LEXEMES, 0) * (features["case"] == SMALL)
    features |= {
        "query_affix_length": queries.words.small.lengths[proposals.word]
        - roots.small.lengths[proposals.root],
        "uses": np.log1p(statistics.class_uses[classes]),
        "closed": inventory.classes.closed[classes],
        "uninflected": (inventory.classes.slot_counts[classes] == 1) * youth,
        "mean_frequency": statistics.mean_frequency[classes],
        "slots": np.log(inventory.classes.slot_counts[classes]),
        "root_length": roots.small.lengths[proposals.root],
        "lemma_ending_length": inventory.affixes.endings.lengths[
            inventory.classes.lemma_affixes[classes]
        ],
    }
    prior = prior + _weighted(features, _LATER_WEIGHTS)
    lemmas = inventory.lemma_hashes(roots, proposals.root, classes)
    of_lemma = shared_sums(combine(proposals.word, lemmas), by_word.softmax(prior))
    features["lemma_prior"] = np.log(of_lemma + 1e-9)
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
    cases = roots.cases[proposals.root]
    kind_uses = sums(every.kinds, statistics.template_uses)[every.kinds[templates]]
    # Before its ending is looked at, a template is as likely as it is used, or else its kind.
    weights = uses + 0.3 * by_proposal.softmax(np.log(kind_uses + 1)) + 0.01
    start = weights / by_proposal.reduce(np.add, weights)
    features: NamedArrays = {
        "uses": np.log1p(uses),
        "kind_uses": np.log1p(kind_uses),
        "class_uses": np.log1p(proposals.lexemes[:, 0]),
        "class_longest": (proposals.lexemes > 0).sum(axis=1),
        "case": cases,
        "root_length": roots.small.lengths[proposals.root],
        "options": by_proposal.lengths[by_proposal.rows],
        "optional_forms": every.form_counts[templates]
        - inventory.classes.slot_counts[proposals.inflection_class],
        "tag_parts": (every.tag_parts[templates] > 0).sum(axis=1),
    }
    for name, ids in (("tagging", every.tagging_ids), ("table", every.table_ids)):
        counts = lexemes_by_ending(knowledge, roots, proposals.root, ids[templates], cases)
        chances = analogy.interpolate(counts, proposals.lexemes, start)
        features |= {f"{name}_{n}": chances[:, n] for n in (0, 1, 2, 3, 5, 8)}
        features[f"{name}_longest"] = (counts > 0).sum(axis=1)
    features |= analogy.derivation_features(knowledge, proposals, roots, templates)
    features |= analogy.continuation_features(knowledge, queries, proposals, roots, templates)
    features |= _tags(knowledge, templates)
    features |= names.table_features(knowledge, proposals, roots, templates)
    features |= neighbours.table_context_features(knowledge, queries, proposals, roots, templates)
    return _choices(by_proposal, _weighted(features, _TABLE_WEIGHTS), features, _COMPARED_TABLES)


def _prior(
    knowledge: Knowledge, queries: Queries, proposals: Proposals, roots: Words
) -> tuple[attestation.ProposedForms, NamedArrays, Scores]:
    forms = attestation.ProposedForms(knowledge, queries, proposals, roots)
    features = attestation.prior_features(forms, proposals, knowledge)
    features |= {f"by_ending_{n}": proposals.by_ending[:, n] for n in (0, 2, 4, 6, 8)}
    prior = _weighted(features, _PRIOR_WEIGHTS)
    return forms, features, prior - Ragged.of_rows(proposals.word).reduce(np.maximum, prior)


def _tags(knowledge: Knowledge, templates: Indices) -> NamedArrays:
    """Whether each template's lemma has each common tag, which tells what other features mean."""
    parts = knowledge.inventory.templates.tag_parts[templates]
    common = knowledge.statistics.cues.tags
    return {f"tag_{n}": (parts == tag).any(axis=1) for n, tag in enumerate(common)}


def _weighted(features: NamedArrays, weights: dict[str, float]) -> Scores:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def _choices(
    lists: Ragged, prior: Scores, features: NamedArrays, compared: tuple[str, ...]
) -> Choices:
    features["prior"] = prior = np.log(lists.softmax(prior) + 1e-9)
    for name in compared:
        features[f"{name}_behind"] = lists.reduce(np.maximum, features[name]) - features[name]
    table = np.array(list(features.values()), np.float32).T.copy()
    return Choices(lists.lengths, prior, table, list(features))
