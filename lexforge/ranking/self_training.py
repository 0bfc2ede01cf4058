"""Examples from the corpus's own unknown words, which are unlike the lexicon's.

A dictionary may list hundreds of women's names and no surname, and then "Chopina" looks like a
woman. But where the corpus has Chopin, Chopina and Chopinem, the prior alone is sure of the lemma.
With its other forms hidden, such a word teaches what really arrives in the queue.
"""

from collections.abc import Sequence

import numpy as np

from lexforge.learning.arrays import Ragged, blocks, numbered, shared_sums
from lexforge.ranking.choices import class_choices
from lexforge.ranking.corpus import attested_forms
from lexforge.ranking.examples import LexemePool
from lexforge.ranking.proposals import propose
from lexforge.ranking.queries import WORDS_AT_A_TIME, Queries
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import SMALL, Words

_MOST_WORDS = 6000  # with a capital, and as many without
_SHORTEST_WORD = 3
_SHARPNESS = 1.3  # the prior is less sure than it could be
_SURE = 0.8
_FEWEST_FORMS = 2


def sure_lexemes(knowledge: Knowledge, forms: Sequence[str]) -> LexemePool:
    """Unknown lexemes whose lemma is beyond doubt. `forms` are the corpus's, commonest first."""
    inventory, corpus, _, statistics = knowledge
    words = Words([form for form in forms if len(form) >= _SHORTEST_WORD])
    # Without its sentences, as in a frequency list, the prior is too often wrong to teach.
    unknown = knowledge.is_unknown(words) & knowledge.has_contexts(words)
    # Where names do not inflect, as in French, "Picture" and "Pictures" are two names.
    name_classes = inventory.lexeme_classes[inventory.lexeme_roots.cases != SMALL]
    if 2 * (inventory.classes.slot_counts[name_classes] == 1).sum() > len(name_classes):
        unknown &= words.cases == SMALL
    asked = [
        words.texts[row]
        for group in (words.cases == SMALL, words.cases != SMALL)
        for row in np.flatnonzero(unknown & group)[:_MOST_WORDS].tolist()
    ]
    # A lemma's commonest form decides whether it is sure: None if not, else its root and template.
    found: dict[str, tuple[str, int] | None] = {}
    for block in blocks(len(asked), WORDS_AT_A_TIME):
        queries = Queries.of(knowledge, asked[block])
        proposals, roots = propose(knowledge, asked[block])
        proposals, choices = class_choices(knowledge, queries, proposals, roots)
        by_word = Ragged.of_rows(proposals.word)
        chances = by_word.softmax(choices.prior * _SHARPNESS)
        lemmas = inventory.lemmas_of(roots, proposals.root, proposals.inflection_class)
        _, lemma = numbered(zip(proposals.word.tolist(), lemmas, strict=True))
        of_lemma = shared_sums(lemma, chances)
        sure = (of_lemma > _SURE) & (choices.feature("lemma_count") > 0)
        sure &= np.expm1(choices.feature("new_forms")).round() >= _FEWEST_FORMS
        # Each word's likeliest lemma, in its likeliest class.
        for row in by_word.best(100 * of_lemma + chances, 1).tolist():
            root = roots.texts[proposals.root[row]]
            template = statistics.usual_templates[proposals.inflection_class[row]]
            found.setdefault(lemmas[row], (root, template) if sure[row] else None)
    kept = list(filter(None, found.values()))
    roots, templates = Words([root for root, _ in kept]), np.array([x for _, x in kept], int)
    return LexemePool(roots, templates, attested_forms(inventory, corpus, roots, templates))
