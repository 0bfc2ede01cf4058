"""The one training loop. A head learns only from the sentences that have its layer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import torch
from torch import Tensor

from lexforge.learning.networks import fast_products
from lexforge.tagging.arrays import training_batches
from lexforge.tagging.model import Layer
from lexforge.tagging.neural.blocks import NO_TARGET, Head
from lexforge.tagging.neural.network import HEADS, Design, Network
from lexforge.tagging.neural.pretrained import WordVectors
from lexforge.tagging.passages import Passage
from lexforge.tagging.treebanks import TrainingData, has_layer

BATCH_TOKENS = 700
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.04


def train_network(
    data: TrainingData,
    layers: Sequence[Layer],
    passes: int,
    seed: int,
    vectors: WordVectors | None = None,
    transformer: str | None = None,
) -> Iterator[Network]:
    """Train with AdamW at a falling rate, and yield the network after each pass."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    passage = data.passage
    frequency = np.bincount(passage.tokens) @ data.ground.features.matrix(passage.types)
    letters = Counter(letter for word in passage.types for letter in word.spelling)
    design = Design(
        alphabet="".join(sorted(letter for letter, count in letters.items() if count > 1)),
        embedded=np.flatnonzero(frequency >= min(2, frequency.max())).tolist(),
        labels={
            layer: HEADS[layer].survey([s for s in passage.sentences if has_layer(s, layer)])
            for layer in layers
        },
        transformer=transformer,
    )
    network = Network(data.ground, design, vectors)
    network.encoder.frequency.copy_(torch.from_numpy(frequency[design.embedded]))
    gold = {head: _targets(head, passage).to(network.device) for head in network.heads.values()}
    prepared = network.prepare(passage)
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
    )
    done, planned = 0, passes * len(passage.tokens)

    for _ in range(passes):
        network.train()
        for sentences in training_batches(passage.lengths, BATCH_TOKENS, random):
            with fast_products():
                tokens, state = network.encode(prepared, sentences)
                losses = [head.loss(state, targets[tokens]) for head, targets in gold.items()]
            (torch.stack(losses).sum() / BATCH_TOKENS).backward()
            rate = min((done + len(tokens)) / planned / WARM_UP, 1 - done / planned)
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * rate
            optimiser.step()
            optimiser.zero_grad()
            done += len(tokens)
        yield network


def _targets(head: Head, passage: Passage) -> Tensor:
    annotated = np.array([has_layer(sentence, head.layer) for sentence in passage.sentences])
    rows = torch.tensor(
        [row for each in compress(passage.sentences, annotated) for row in head.targets(each)]
    )
    targets = torch.full((len(passage.tokens), rows.shape[1]), NO_TARGET)
    targets[torch.from_numpy(annotated.repeat(passage.lengths))] = rows
    return targets
