"""From the lexicon's words, on which the model is trained, to the words that it lacks.

Those differ in ways that no lexicon shows. Its names come in families (Stanisław, Stanisława), so
their endings say too much, and it has more places than people. The weights were chosen on treebank
words: those of classes in four languages, and those of tables in Croatian.
"""

from typing import NamedTuple

import numpy as np

from lexforge.learning.arrays import Floats, Indices, Ragged, shared_sums
from lexforge.ranking.scorer import Choices
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import CAPITALISED, SMALL, Words


class Weights(NamedTuple):
    model: float  # of the logarithm of the model's own probability
    features: dict[str, float]


class Adaptation(NamedTuple):
    common_words: Weights
    names: Weights
    names_with_contexts: Weights

    def applied(self, chances: Floats, choices: Choices, groups: Indices) -> Floats:
        """Share out each list's probability anew. `groups` are by row: see `groups_of`."""
        own, lists = np.log(chances + 1e-12), Ragged(choices.lengths)
        scores = [
            each.model * own + sum(x * choices.feature(name) for name, x in each.features.items())
            for each in self
        ]
        # The weights of names were chosen on names alone, so they must not decide whether a word
        # is one: that would make a surname of Danish "Derudover", which only opens sentences.
        as_name = choices.feature("case") != SMALL
        readings = 2 * lists.rows + as_name
        shares = lists.softmax(np.choose(groups * as_name, scores)) + 1e-30
        shares *= shared_sums(readings, lists.softmax(scores[0])) / shared_sums(readings, shares)
        return np.asarray(shares * lists.reduce(np.add, chances))


def groups_of(words: Words, knowledge: Knowledge) -> Indices:
    """Which field of an `Adaptation` has each word's weights."""
    return np.asarray((words.cases == CAPITALISED) * (1 + knowledge.has_contexts(words)))


_CAPITALS = {"odd_capitals": -4.0, "case": 0.7}  # also for acronyms: USB is not usb
_CLASSES_OF_NAMES = Weights(
    0.8,
    {
        "context_query": 0.2,
        "shared_lemma_end": -0.45,
        "lemma_count": 0.3,
        "person": 0.7,
        "quoted": 2,
        "quoted_thing": 3,
        "quoted_organisation": 3,
        **_CAPITALS,
    },
)
OF_CLASSES = Adaptation(
    common_words=Weights(1, {"context_query": 0.25, "word_class_count_2": 0.15, **_CAPITALS}),
    names=_CLASSES_OF_NAMES,
    names_with_contexts=_CLASSES_OF_NAMES,
)
_QUOTED = {"quoted_thing": 5.0, "quoted_organisation": 2.0}
OF_TABLES = Adaptation(
    common_words=Weights(1, {}),
    names=Weights(0.4, _QUOTED),
    # Most names inflect alike, so it is their neighbours that tell a surname from a place.
    names_with_contexts=Weights(
        0.1, {"context_mean": 1.4, "context_query": 0.3, "surname": 0.9, **_QUOTED}
    ),
)
