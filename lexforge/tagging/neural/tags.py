"""The head for UPOS, XPOS and features: one choice among whole tags, with a CRF over the best."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.files.conllu import Sentence
from lexforge.tagging import lattice
from lexforge.tagging.model import Layer
from lexforge.tagging.neural.blocks import (
    CONTEXT,
    Decisions,
    Head,
    State,
    cross_entropy,
    dense,
    path_loss,
    rows_of,
    to_numpy,
)
from lexforge.tagging.tags import Inventory, Tag

SIZE = 192
TRANSITION_SIZE = 32
BEAM = 6


class TagHead(Head):
    layer = Layer.TAGS
    composition: Tensor

    def __init__(self, inventory: Inventory, labels: dict[str, Any], width: int) -> None:
        super().__init__(inventory, labels, width)
        self.numbers = inventory.numbers
        composition = torch.from_numpy(inventory.composition.toarray())
        self.register_buffer("composition", composition, persistent=False)
        self.hidden = dense(CONTEXT + width, SIZE)
        self.parts = nn.Linear(SIZE, len(inventory.parts))
        self.prior = nn.Parameter(torch.zeros(len(inventory)))
        self.trust = nn.Linear(SIZE, 1)
        self.transitions = nn.Linear(len(inventory.parts), 2 * TRANSITION_SIZE)

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        return [(self.numbers[Tag.of(word)],) for word in sentence.words]

    def loss(self, state: State, gold: Tensor) -> Tensor:
        scores, tags = self._scores(state), gold[:, 0]
        beam = self._beam(scores)
        is_gold = beam == tags[:, None]
        missing = ~is_gold.any(1) & (tags >= 0)
        beam[missing, -1] = tags[missing]
        places = torch.where(tags >= 0, (beam == tags[:, None]).int().argmax(1), tags)
        along_path = path_loss(scores.gather(1, beam), self._pairs(beam), state.lengths, places)
        return (cross_entropy(scores, tags) + along_path) / 2

    def decide(self, state: State) -> Decisions:
        scores = self._scores(state)
        beam = self._beam(scores)
        unary, pairs = to_numpy(scores.gather(1, beam)), to_numpy(self._pairs(beam))
        path = lattice.best_path(unary, pairs, state.lengths)
        return {"tags": beam.cpu().numpy()[np.arange(len(path)), path]}

    def _scores(self, state: State) -> Tensor:
        hidden = self.hidden(state.unpadded(torch.cat([state.context, state.words], -1)))
        # Summing a tag's parts in the weights is half the work of summing them for each token.
        weights = self.composition @ self.parts.weight
        offsets = self.composition @ self.parts.bias + self.prior
        scores = nn.functional.linear(hidden, weights, offsets).float()
        tokens, _ = state.listed
        scores.index_put_(state.listed, self.trust(hidden).float()[tokens, 0], accumulate=True)
        if state.bias is not None:
            scores += state.bias
        state.tag_scores = scores.detach()
        return scores

    def _beam(self, scores: Tensor) -> Tensor:
        return scores.detach().topk(min(BEAM, scores.shape[1])).indices

    def _pairs(self, beam: Tensor) -> Tensor:
        before, after = rows_of(self.transitions(self.composition), beam).chunk(2, -1)
        pairs: Tensor = before.roll(1, 0) @ after.transpose(1, 2)
        return pairs.float()
