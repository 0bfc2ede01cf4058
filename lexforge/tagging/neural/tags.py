"""The head for UPOS, XPOS and features: one choice among whole tags, with a CRF over the best."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.files.conllu import Sentence
from lexforge.learning.arrays import NamedArrays
from lexforge.tagging import lattice
from lexforge.tagging.neural.blocks import CONTEXT, dense, rows_of
from lexforge.tagging.neural.head import Head, PaddedBatch, crf_loss, cross_entropy, to_numpy
from lexforge.tagging.tags import Tag, TagIndex

SIZE = 192
TRANSITION_SIZE = 32
BEAM = 6
LABEL_SMOOTHING = 0.1


class TagHead(Head):
    def __init__(self, tags: TagIndex, labels: dict[str, Any], width: int) -> None:
        super().__init__(tags, labels, width)
        self.numbers = tags.numbers
        self.hidden = dense(CONTEXT + width, SIZE)
        self.parts = nn.Linear(SIZE, len(tags.parts))
        self.prior = nn.Parameter(torch.zeros(len(tags)))
        self.trust = nn.Linear(SIZE, 1)
        self.transitions = nn.Linear(len(tags.parts), 2 * TRANSITION_SIZE)

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        return [(self.numbers[Tag.of(word)],) for word in sentence.words]

    def loss(self, batch: PaddedBatch, gold: Tensor) -> Tensor:
        scores, tags = self._scores(batch), gold[:, 0]
        beam = _beam(scores)
        missing = ~(beam == tags[:, None]).any(1) & (tags >= 0)
        beam[missing, -1] = tags[missing]
        places = torch.where(tags >= 0, (beam == tags[:, None]).int().argmax(1), tags)
        along_path = crf_loss(
            scores.gather(1, beam), self._pairs(beam, batch), batch.lengths, places
        )
        return (cross_entropy(scores, tags, LABEL_SMOOTHING) + along_path) / 2

    def predict(self, batch: PaddedBatch) -> NamedArrays:
        scores = self._scores(batch)
        beam = _beam(scores)
        unary, pairs = to_numpy(scores.gather(1, beam)), to_numpy(self._pairs(beam, batch))
        path = lattice.best_path(unary, pairs, batch.lengths)
        return {"tags": beam.cpu().numpy()[np.arange(len(path)), path]}

    def _scores(self, batch: PaddedBatch) -> Tensor:
        hidden = self.hidden(batch.unpadded(torch.cat([batch.context, batch.words], -1)))
        # Summing a tag's parts in the weights is half the work of summing them for each token.
        weights = batch.composition @ self.parts.weight
        offsets = batch.composition @ self.parts.bias + self.prior
        scores = nn.functional.linear(hidden, weights, offsets).float()
        tokens, _ = batch.listed
        scores.index_put_(batch.listed, self.trust(hidden).float()[tokens, 0], accumulate=True)
        if batch.bias is not None:
            scores += batch.bias
        batch.tag_scores = scores.detach()
        return scores

    def _pairs(self, beam: Tensor, batch: PaddedBatch) -> Tensor:
        before, after = rows_of(self.transitions(batch.composition), beam).chunk(2, -1)
        pairs: Tensor = before.roll(1, 0) @ after.transpose(1, 2)
        return pairs.float()


def _beam(scores: Tensor) -> Tensor:
    return scores.detach().topk(min(BEAM, scores.shape[1])).indices
