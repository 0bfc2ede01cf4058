"""The head for semantic roles: a second label, or none, on each dependency arc."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lexforge.files.conllu import Sentence
from lexforge.learning.arrays import NamedArrays
from lexforge.tagging.neural.blocks import CONTEXT, ArcLabeller
from lexforge.tagging.neural.head import Head, PaddedBatch, cross_entropy, to_numpy
from lexforge.tagging.tags import TagIndex
from lexforge.tagging.treebanks import ROLE_KEY


class RoleHead(Head):
    def __init__(self, tags: TagIndex, labels: dict[str, Any], width: int) -> None:
        super().__init__(tags, labels, width)
        self.roles: list[str] = ["", *labels["roles"]]
        self.labeller = ArcLabeller(CONTEXT + width, len(self.roles))

    @staticmethod
    def labels_in(sentences: Sequence[Sentence]) -> dict[str, Any]:
        roles = (word.get_misc(ROLE_KEY) for sentence in sentences for word in sentence.words)
        return {"roles": sorted(set(filter(None, roles)))}

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        return [(self.roles.index(word.get_misc(ROLE_KEY) or ""),) for word in sentence.words]

    def loss(self, batch: PaddedBatch, gold: Tensor) -> Tensor:
        return cross_entropy(self._scores(batch), gold[:, 0])

    def predict(self, batch: PaddedBatch) -> NamedArrays:
        return {"roles": np.array(self.roles)[to_numpy(self._scores(batch)).argmax(axis=1)]}

    def _scores(self, batch: PaddedBatch) -> Tensor:
        words = torch.cat([batch.syntax, batch.words], -1)
        return batch.unpadded(self.labeller(words, batch.heads))
