"""What the head of each layer is given, and has to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from torch import Tensor, nn

from lexforge.files.conllu import Sentence
from lexforge.learning.arrays import Counts, NamedArrays, Scores
from lexforge.learning.networks import to_tensor
from lexforge.tagging import lattice
from lexforge.tagging.tags import TagIndex

NO_TARGET = -1


@dataclass
class PaddedBatch:
    """Sentences on their way through the network. Each head leaves what later ones need."""

    lengths: Counts
    mask: Tensor  # sentences by positions
    composition: Tensor  # tags by parts
    listed: tuple[Tensor, Tensor]  # pairs of a token and a tag that the lexicon gives it
    bias: Tensor | None  # tokens by tags: see Constraints
    words: Tensor = field(init=False)  # without their context
    context: Tensor = field(init=False)
    tag_scores: Tensor = field(init=False)  # tokens by tags
    syntax: Tensor = field(init=False)
    heads: Tensor = field(init=False)

    def padded(self, by_token: Tensor) -> Tensor:
        cells = by_token.new_zeros(self.mask.numel(), *by_token.shape[1:])
        cells.index_copy_(0, self._places, by_token)
        return cells.view(*self.mask.shape, *by_token.shape[1:])

    def unpadded(self, by_sentence: Tensor) -> Tensor:
        return by_sentence.flatten(0, 1).index_select(0, self._places)

    @cached_property
    def _places(self) -> Tensor:
        """Indexing by the mask itself would move one number at a time."""
        return self.mask.flatten().nonzero()[:, 0]


class Head(nn.Module):
    """One layer of annotation. `labels` is what `labels_in` found, and is saved with the model."""

    def __init__(self, tags: TagIndex, labels: dict[str, Any], width: int) -> None:
        """`width` is that of `PaddedBatch.words`."""
        super().__init__()

    @staticmethod
    def labels_in(sentences: Sequence[Sentence]) -> dict[str, Any]:
        return {}

    def check(self, sentence: Sentence) -> None:
        """Refuse a sentence that this head cannot annotate."""

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        """The gold numbers of each word, in a sentence that has this layer."""
        raise NotImplementedError

    def loss(self, batch: PaddedBatch, gold: Tensor) -> Tensor:
        """Summed over tokens. `gold` has a row of `targets`, or of NO_TARGET, for each."""
        raise NotImplementedError

    def predict(self, batch: PaddedBatch) -> NamedArrays:
        """Fields of an Annotation, with an item for each token."""
        raise NotImplementedError


def cross_entropy(scores: Tensor, gold: Tensor, smoothing: float = 0) -> Tensor:
    return nn.functional.cross_entropy(
        scores, gold, ignore_index=NO_TARGET, reduction="sum", label_smoothing=smoothing
    )


def crf_loss(unary: Tensor, pairs: Tensor, lengths: Counts, gold: Tensor) -> Tensor:
    """A value with the gradient of a CRF's loss. Sentences of NO_TARGET add nothing."""
    path = gold.clamp(min=0).cpu().numpy()
    gradients = lattice.gradients(to_numpy(unary), to_numpy(pairs), lengths, path)
    by_unary, by_pairs = map(to_tensor, gradients)
    return ((unary * by_unary).sum(1) + (pairs * by_pairs).sum((1, 2)))[gold != NO_TARGET].sum()


def to_numpy(values: Tensor) -> Scores:
    return np.asarray(values.detach().float().cpu())
