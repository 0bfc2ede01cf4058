"""The head for named entities: a CRF in which only well-formed IOB is possible."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.files.conllu import Sentence
from lexforge.tagging import lattice
from lexforge.tagging.arrays import IMPOSSIBLE, starts_of
from lexforge.tagging.entities import entities_in
from lexforge.tagging.model import Layer
from lexforge.tagging.neural.blocks import (
    CONTEXT,
    Decisions,
    Dropout,
    Head,
    State,
    TaggedContext,
    path_loss,
    to_numpy,
)
from lexforge.tagging.tags import Inventory
from lexforge.tagging.treebanks import OUTSIDE


class NameHead(Head):
    layer = Layer.NER
    barred: Tensor

    def __init__(self, inventory: Inventory, labels: dict[str, Any], width: int) -> None:
        super().__init__(inventory, labels, width)
        self.labels = [OUTSIDE, *(f"{place}-{kind}" for kind in labels["kinds"] for place in "BI")]
        barred = [
            [after.startswith("I-") and before[1:] != after[1:] for after in self.labels]
            for before in self.labels
        ]
        self.register_buffer("barred", torch.tensor(barred) * IMPOSSIBLE, persistent=False)
        self.context = TaggedContext(inventory, width)
        self.scores = nn.Sequential(Dropout(), nn.Linear(CONTEXT, len(self.labels)))
        self.transitions = nn.Parameter(torch.zeros_like(self.barred))

    @staticmethod
    def survey(sentences: Sequence[Sentence]) -> dict[str, Any]:
        return {"kinds": sorted({name.kind for each in sentences for name in entities_in(each)})}

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        labels = [OUTSIDE] * len(sentence.words)
        for start, end, kind in entities_in(sentence):
            labels[start:end] = [f"B-{kind}", *[f"I-{kind}"] * (end - start - 1)]
        return [(self.labels.index(label),) for label in labels]

    def loss(self, state: State, gold: Tensor) -> Tensor:
        return path_loss(*self._lattice(state), state.lengths, gold[:, 0])

    def decide(self, state: State) -> Decisions:
        unary, pairs = map(to_numpy, self._lattice(state))
        return {"names": np.array(self.labels)[lattice.best_path(unary, pairs, state.lengths)]}

    def _lattice(self, state: State) -> tuple[Tensor, Tensor]:
        unary = self.scores(state.unpadded(self.context(state))).float()
        # A sentence begins as if after a word outside any name.
        unary[torch.from_numpy(starts_of(state.lengths))] += self.barred[0]
        return unary, (self.transitions + self.barred).expand(len(unary), -1, -1)
