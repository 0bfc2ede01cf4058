"""What each word's neighbours in the corpus say of its grammar."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Indices
from lexforge.ranking.corpus import Corpus


@dataclass(frozen=True)
class Contexts:
    """A row for each spelling that has contexts, and a last one for all that have none."""

    rows: Indices  # [word of the corpus, letter case]
    sizes: Counts  # how many contexts it has
    inside: Floats  # the share of them that do not open a sentence
    vectors: Floats  # the mean of its contexts' vectors
    normalisers: Floats  # the logarithm of what its labels' odds are divided by: see `lift`
    labels: list[str]
    label_vectors: Floats

    @classmethod
    def empty(cls, corpus: Corpus) -> Self:
        rows, zeros = np.zeros(corpus.counts.shape, np.int8), np.zeros((1, 1), np.float32)
        return cls(rows, np.zeros(1, np.int16), zeros[0], zeros, zeros[0], [""], zeros)

    def for_labels(self, labels: list[str]) -> Self:
        """The same for a later inventory. Contexts say nothing of a label that is new."""
        rows = {label: row for row, label in enumerate(self.labels)}
        vectors = np.pad(self.label_vectors, [(0, 1), (0, 0)])
        return replace(
            self, labels=labels, label_vectors=vectors[[rows.get(x, -1) for x in labels]]
        )

    def lift(self, rows: Indices, labels: Indices) -> Floats:
        """How many times likelier each label is in a word's contexts than elsewhere."""
        distinct, places = np.unique(rows, return_inverse=True)
        scores = self.vectors[distinct].astype(np.float32) @ self.label_vectors.T
        return np.asarray(np.exp(scores[places, labels] - self.normalisers[rows]))
