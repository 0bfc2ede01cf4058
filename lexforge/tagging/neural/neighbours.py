"""What raw text teaches the encoder's first layer: which tags can come next.

Each direction predicts the word that it has not read yet, and any of its lexicon tags is right.
"""

from itertools import chain, count

import numpy as np
from torch import Tensor, nn

from lexforge.learning.arrays import IMPOSSIBLE
from lexforge.learning.batches import training_batches
from lexforge.learning.networks import best_device, to_tensor
from lexforge.tagging.neural.blocks import HIDDEN
from lexforge.tagging.neural.network import NeuralTagger
from lexforge.tagging.passages import Passage

BATCH_SIZE = 600


class NeighbourLoss(nn.Module):
    """Its own weights serve only in training."""

    def __init__(self, network: NeuralTagger, text: Passage, random: np.random.Generator) -> None:
        super().__init__()
        self.network, self.inputs = network, network.inputs(text)
        self.parts = nn.ModuleList(nn.Linear(HIDDEN, network.composition.shape[1]) for _ in "<>")
        self.listed = to_tensor(self.inputs.listed.toarray() > 0)
        lengths = text.by_sentence.lengths
        passes = (training_batches(lengths, BATCH_SIZE, random) for _ in count())
        self.batches = chain.from_iterable(passes)
        self.to(best_device())

    def forward(self) -> Tensor:
        """The mean over the tokens of the next batch."""
        tokens, batch = self.network.encode(self.inputs, next(self.batches), depth=1)
        listed = self.listed[self.inputs.rows[self.inputs.passage.tokens[tokens]]]
        known = listed.any(1)
        barred = ~listed[known] * IMPOSSIBLE
        directions = (batch.context * batch.mask[..., None]).chunk(2, -1)
        total = barred.new_zeros(())
        for states, shift, parts in zip(directions, (1, -1), self.parts, strict=True):
            beside = batch.unpadded(nn.functional.pad(states, (0, 0, shift, -shift)))[known]
            weights, offsets = (batch.composition @ each for each in parts.parameters())
            scores = nn.functional.linear(beside, weights, offsets).float()
            total = total + (scores.logsumexp(1) - (scores + barred).logsumexp(1)).sum()
        return total / len(tokens)
