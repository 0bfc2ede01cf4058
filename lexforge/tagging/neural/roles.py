"""The head for semantic roles: a second label, or none, on each dependency arc."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lexforge.files.conllu import Sentence
from lexforge.tagging.model import Layer
from lexforge.tagging.neural.blocks import (
    CONTEXT,
    ArcLabeller,
    Decisions,
    Head,
    State,
    cross_entropy,
    to_numpy,
)
from lexforge.tagging.tags import Inventory
from lexforge.tagging.treebanks import ROLE_KEY


class RoleHead(Head):
    layer = Layer.SRL

    def __init__(self, inventory: Inventory, labels: dict[str, Any], width: int) -> None:
        super().__init__(inventory, labels, width)
        self.roles: list[str] = ["", *labels["roles"]]
        self.labeller = ArcLabeller(CONTEXT + width, len(self.roles))

    @staticmethod
    def survey(sentences: Sequence[Sentence]) -> dict[str, Any]:
        roles = (word.get_misc(ROLE_KEY) for sentence in sentences for word in sentence.words)
        return {"roles": sorted(set(filter(None, roles)))}

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        return [(self.roles.index(word.get_misc(ROLE_KEY) or ""),) for word in sentence.words]

    def loss(self, state: State, gold: Tensor) -> Tensor:
        return cross_entropy(self._scores(state), gold[:, 0])

    def decide(self, state: State) -> Decisions:
        return {"roles": np.array(self.roles)[to_numpy(self._scores(state)).argmax(axis=1)]}

    def _scores(self, state: State) -> Tensor:
        words = torch.cat([state.syntax, state.words], -1)
        return state.unpadded(self.labeller(words, state.heads))
