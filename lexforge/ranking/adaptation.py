"""From the lexicon's words, on which the model is trained, to the words that it lacks.

Those differ in ways that no lexicon shows. Its names come in families (Stanisław, Stanisława), so
their endings say too much, and it has more places than people. These weights were fitted on the
treebank words of four languages. Each language gains as much from weights fitted without it.
"""

from typing import NamedTuple

import numpy as np

from lexforge.learning.arrays import Floats, Mask, Ragged
from lexforge.ranking.scorer import Choices


class Weights(NamedTuple):
    model: float  # of the logarithm of the model's own probability
    features: dict[str, float]


class Adaptation(NamedTuple):
    common_words: Weights
    names: Weights

    def applied(self, chances: Floats, choices: Choices, is_name: Mask) -> Floats:
        """Share out each list's probability anew. `is_name` is by row."""
        own, lists = np.log(chances + 1e-12), Ragged(choices.lengths)
        as_common, as_name = (
            each.model * own + sum(x * choices.feature(name) for name, x in each.features.items())
            for each in self
        )
        scores = np.where(is_name, as_name, as_common)
        return np.asarray(lists.softmax(scores) * lists.reduce(np.add, chances))


OF_CLASSES = Adaptation(
    common_words=Weights(1, {"context_query": 0.25, "word_class_count_2": 0.15}),
    names=Weights(
        0.8,
        {
            "context_query": 0.2,
            "odd_capitals": -6,
            "case": 0.7,
            "shared_lemma_end": -0.45,
            "lemma_count": 0.3,
            "person": 0.7,
            "quoted": 2,
            "quoted_thing": 3,
        },
    ),
)
OF_TABLES = Adaptation(
    common_words=Weights(1, {}),
    names=Weights(
        0.5, {"context_query": 0.3, "person": 0.7, "quoted_thing": 3, "quoted_organisation": 2}
    ),
)
