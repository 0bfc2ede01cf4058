"""Features from other words: known lemmas and corpus words that end or begin like this one."""

import numpy as np

from lexforge.learning.arrays import Floats, Indices, NamedArrays, Scores, numbered, sums
from lexforge.learning.hashing import combine
from lexforge.ranking.cues import derivation_cues
from lexforge.ranking.proposals import Proposals
from lexforge.ranking.queries import Queries, look_up
from lexforge.ranking.statistics import LONGEST_END, LONGEST_LEMMA_END, Knowledge, ending_key
from lexforge.ranking.words import Words

_CONTINUATIONS_ALONE = 48  # the commonest are features of their own
_LETTERS = np.arange(LONGEST_END + 1)


def lemma_features(knowledge: Knowledge, proposals: Proposals, roots: Words) -> NamedArrays:
    """How the known lemmas that end like this one inflect."""
    inventory, root, own = knowledge.inventory, proposals.root[:, None], proposals.lexemes
    affixes = inventory.classes.lemma_affixes[proposals.inflection_class, None]
    endings = inventory.affixes.endings.join(roots.small.suffix(root, _LETTERS), affixes)
    affix_lengths = inventory.affixes.endings.lengths[affixes]
    within = np.minimum(roots.small.lengths[root], LONGEST_LEMMA_END - affix_lengths) >= _LETTERS
    word_classes = inventory.classes.word_class_ids[proposals.inflection_class, None]
    of_word_class, of_any = (
        knowledge.lexeme_counts(ending_key(each, roots.cases[root], endings)) * within
        for each in (word_classes, np.zeros_like(word_classes))
    )
    own, start = own * within, np.full(len(root), 1e-3)
    by_lemma = interpolate(own, of_any, start)
    in_word_class = interpolate(own, of_word_class, start)
    return {
        **{f"by_lemma_{n}": by_lemma[:, n] for n in (1, 2, 4, 8)},
        **{f"in_word_class_{n}": in_word_class[:, n] for n in (1, 3, 8)},
        **{f"word_class_count_{n}": np.log1p(of_word_class[:, n]) for n in (0, 1, 2)},
        **{f"class_count_{n}": np.log1p(own[:, n]) for n in (0, 1, 2)},
        "longest": (own > 0).sum(axis=1),
        "word_class_by_lemma": interpolate(of_word_class, of_any, start)[:, -1],
        "shared_lemma_end": (of_word_class > 0).sum(axis=1) + affix_lengths[:, 0],
    }


def derivation_features(
    knowledge: Knowledge, proposals: Proposals, roots: Words, templates: Indices
) -> NamedArrays:
    """Whether the lemma's prefix and base favour each template's tags: perfective, animate."""
    inventory, corpus, _, statistics = knowledge
    affixes = inventory.classes.lemma_affixes[proposals.inflection_class]
    pairs, rows = numbered(zip(affixes.tolist(), proposals.root.tolist(), strict=True))
    lemmas = Words([inventory.affixes.spell(affix, roots.texts[root]) for affix, root in pairs])
    known = statistics.lemma_index, statistics.lemma_templates
    cues = derivation_cues(lemmas, inventory, corpus, *known)[rows]

    parts = inventory.templates.tag_parts[templates]
    owners, places = np.nonzero(parts)
    word_classes = inventory.classes.word_class_ids[proposals.inflection_class]
    of_word_class = knowledge.lexeme_counts(combine(word_classes[:, None], cues))[owners]
    of_part = knowledge.lexeme_counts(combine(parts[owners, places, None], cues[owners]))
    # Every lemma has the first cue, so it gives a tag's usual share of the word class.
    usual = (of_part[:, :1] + 0.5) / (of_word_class[:, :1] + 1)
    lift = np.log((of_part / usual + 4) / (of_word_class + 4))
    features = {f"cue_{n}": sums(owners, lift[:, n], len(rows)) for n in range(1, lift.shape[1])}
    # Known lemmas that end in the whole of this one: zapjevati and otpjevati, for pjevati.
    prefixed = ending_key(word_classes, lemmas.cases[rows], lemmas.small.whole[rows])
    return features | {
        "cue_sum": sums(owners, lift.sum(axis=1), len(rows)),
        "prefixed_relatives": np.log1p(knowledge.lexeme_counts(prefixed)),
    }


def continuation_features(
    knowledge: Knowledge, queries: Queries, proposals: Proposals, roots: Words, templates: Indices
) -> NamedArrays:
    """What follows the root in the corpus, and whether that suits the class and the kind."""
    inventory, corpus, _, statistics = knowledge
    root, first, places = np.unique(proposals.root, return_index=True, return_inverse=True)
    words = corpus.index.find(statistics.cues.continued(roots.small.whole[root]))
    rows, columns = np.nonzero(words != corpus.absent)
    askers, cases = proposals.word[first[rows]], roots.cases[root[rows]]
    seen = look_up(knowledge, queries, askers, words[rows, columns], cases)
    new, known, strength = np.zeros((3, *words.shape), np.float32)
    new[rows, columns] = (seen.own > 0) & (seen.expected == 0)
    known[rows, columns] = (seen.own > 0) & (seen.expected > 0)
    strength[rows, columns] = np.log1p(seen.own) + (seen.own > 0)
    new, known, strength = new[places], known[places], strength[places, :_CONTINUATIONS_ALONE]
    by_class = statistics.continuations_by_class[proposals.inflection_class]
    by_kind = statistics.continuations_by_kind[inventory.templates.kinds[templates]]
    return {
        **{f"continuation_{n}": column for n, column in enumerate(strength.T)},
        "continued": new.sum(axis=1),
        "continued_class": (new * by_class).sum(axis=1),
        "continued_kind": (new * by_kind).sum(axis=1),
        "continued_known_class": (known * by_class).sum(axis=1),
        "continued_known_kind": (known * by_kind).sum(axis=1),
    }


def interpolate(counts: Floats, totals: Floats, start: Floats) -> Scores:
    """Log shares among ever longer endings, each leaning on the one before."""
    found = np.empty(counts.shape, np.float32)
    for letters in range(counts.shape[1]):
        found[:, letters] = start = (counts[:, letters] + 2 * start) / (totals[:, letters] + 2)
    return np.asarray(np.log(found + np.float32(1e-9)))
