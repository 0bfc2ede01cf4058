"""Training the neural tagger. A head learns only from the sentences that have its layer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count

import numpy as np
import torch
from torch import Tensor

from lexforge.learning.arrays import Indices
from lexforge.learning.batches import training_batches
from lexforge.learning.networks import mixed_precision, to_tensor
from lexforge.learning.training import Hyperparameters, Loss, fit
from lexforge.tagging.model import Layer
from lexforge.tagging.neural.head import NO_TARGET, Head
from lexforge.tagging.neural.neighbours import NeighbourLoss
from lexforge.tagging.neural.network import HEADS, Architecture, NeuralTagger
from lexforge.tagging.neural.pretrained import WordVectors
from lexforge.tagging.passages import Passage
from lexforge.tagging.treebanks import TaggedPassage, has_layer

NEIGHBOUR_WEIGHT = 0.13


def train_network(
    data: TaggedPassage,
    layers: Sequence[Layer],
    passes: int,
    seed: int,
    vectors: WordVectors | None,
    transformer: str | None,
    text: Passage | None = None,
) -> Iterator[NeuralTagger]:
    """Yield the network after each pass. `text` is a sample of the corpus, with no tags."""
    torch.manual_seed(seed)
    random, passage = np.random.default_rng(seed), data.passage
    frequency = np.bincount(passage.tokens) @ data.vocabularies.features.matrix(passage.types)
    embedded = np.flatnonzero(frequency >= min(2, frequency.max())).tolist()
    letters = Counter(letter for word in passage.types for letter in word.spelling)
    alphabet = "".join(sorted(letter for letter, times in letters.items() if times > 1))
    labels = {
        layer.value: HEADS[layer].labels_in([s for s in passage.sentences if has_layer(s, layer)])
        for layer in layers
    }
    architecture = Architecture(alphabet, embedded, labels, transformer)
    if vectors and not transformer:
        architecture = architecture._replace(pretrained_size=max(32, vectors.width // 2))
    network = NeuralTagger(data.vocabularies, architecture, vectors)
    network.encoder.frequency.copy_(torch.from_numpy(frequency[embedded]))
    gold = {head: _targets(head, layer, passage) for layer, head in network.heads.items()}
    inputs = network.inputs(passage)
    neighbours = NeighbourLoss(network, text, random) if text else None

    def loss(sentences: Indices) -> Loss:
        with mixed_precision():
            tokens, batch = network.encode(inputs, sentences)
            losses = [head.loss(batch, targets[tokens]) for head, targets in gold.items()]
            if neighbours:
                losses.append(NEIGHBOUR_WEIGHT * len(tokens) * neighbours())
        return Loss(torch.stack(losses).sum(), len(tokens))

    chosen = Hyperparameters(passes, batch_size=700, learning_rate=4e-3, weight_decay=0.05)
    lengths = passage.by_sentence.lengths
    losses = (map(loss, training_batches(lengths, chosen.batch_size, random)) for _ in count())
    return (network for _ in fit(neighbours or network, losses, len(passage.tokens), chosen))


def _targets(head: Head, layer: Layer, passage: Passage) -> Tensor:
    annotated = np.array([has_layer(sentence, layer) for sentence in passage.sentences])
    rows = [row for each in compress(passage.sentences, annotated) for row in head.targets(each)]
    targets = np.full((len(passage.tokens), len(rows[0])), NO_TARGET)
    targets[annotated[passage.by_sentence.rows]] = rows
    return to_tensor(targets)
