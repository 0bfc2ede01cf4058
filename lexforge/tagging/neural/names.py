"""The head for named entities: a CRF in which only well-formed IOB is possible."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.files.conllu import Sentence
from lexforge.learning.arrays import IMPOSSIBLE, NamedArrays, Ragged
from lexforge.tagging import lattice
from lexforge.tagging.neural.blocks import CONTEXT, Dropout, TaggedContext
from lexforge.tagging.neural.head import Head, PaddedBatch, crf_loss, to_numpy
from lexforge.tagging.tags import TagIndex
from lexforge.tagging.treebanks import OUTSIDE, entities_in


class NameHead(Head):
    barred: Tensor

    def __init__(self, tags: TagIndex, labels: dict[str, Any], width: int) -> None:
        super().__init__(tags, labels, width)
        self.labels = [OUTSIDE, *(f"{place}-{kind}" for kind in labels["kinds"] for place in "BI")]
        barred = [
            [after.startswith("I-") and before[1:] != after[1:] for after in self.labels]
            for before in self.labels
        ]
        self.register_buffer("barred", torch.tensor(barred) * IMPOSSIBLE, persistent=False)
        self.context = TaggedContext(len(tags.parts), width)
        self.scores = nn.Sequential(Dropout(), nn.Linear(CONTEXT, len(self.labels)))
        self.transitions = nn.Parameter(torch.zeros_like(self.barred))

    @staticmethod
    def labels_in(sentences: Sequence[Sentence]) -> dict[str, Any]:
        names = (name for each in sentences for name in entities_in(each.words, each.place))
        return {"kinds": sorted({name.kind for name in names})}

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        labels = [OUTSIDE] * len(sentence.words)
        for start, end, kind in entities_in(sentence.words, sentence.place):
            labels[start:end] = [f"B-{kind}", *[f"I-{kind}"] * (end - start - 1)]
        return [(self.labels.index(label),) for label in labels]

    def loss(self, batch: PaddedBatch, gold: Tensor) -> Tensor:
        return crf_loss(*self._lattice(batch), batch.lengths, gold[:, 0])

    def predict(self, batch: PaddedBatch) -> NamedArrays:
        unary, pairs = map(to_numpy, self._lattice(batch))
        return {"names": np.array(self.labels)[lattice.best_path(unary, pairs, batch.lengths)]}

    def _lattice(self, batch: PaddedBatch) -> tuple[Tensor, Tensor]:
        unary = self.scores(batch.unpadded(self.context(batch))).float()
        # A sentence begins as if after a word outside any name.
        unary[torch.from_numpy(Ragged(batch.lengths).starts)] += self.barred[0]
        return unary, (self.transitions + self.barred).expand(len(unary), -1, -1)
