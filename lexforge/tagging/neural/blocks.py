"""Building blocks of the encoder and the heads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from lexforge.files.conllu import Sentence
from lexforge.learning.networks import dropout
from lexforge.tagging import lattice
from lexforge.tagging.arrays import Floats, Integers
from lexforge.tagging.model import Layer
from lexforge.tagging.tags import Inventory

HIDDEN = 192  # in each direction
CONTEXT = 2 * HIDDEN
DROPOUT = 0.35
NO_TARGET = -1

Decisions = dict[str, NDArray[Any]]  # fields of an Annotation, with an item for each token


@dataclass
class State:
    """A padded batch on its way through the network. Each head leaves what later ones need."""

    lengths: Integers
    mask: Tensor  # sentences by positions
    listed: tuple[Tensor, Tensor]  # pairs of a token and a tag that the lexicon gives it
    bias: Tensor | None  # tokens by tags: see Control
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
    """One layer of annotation. `labels` is what `survey` found, and is saved with the model."""

    layer: ClassVar[Layer]

    def __init__(self, inventory: Inventory, labels: dict[str, Any], width: int) -> None:
        """`width` is that of `State.words`."""
        super().__init__()

    @staticmethod
    def survey(sentences: Sequence[Sentence]) -> dict[str, Any]:
        """The labels in sentences that have this layer."""
        return {}

    def admit(self, sentence: Sentence) -> None:
        """Refuse a sentence that this head cannot annotate."""

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        """The gold numbers of each word, in a sentence that has this layer."""
        raise NotImplementedError

    def loss(self, state: State, gold: Tensor) -> Tensor:
        """Summed over tokens. `gold` has a row of `targets`, or of NO_TARGET, for each."""
        raise NotImplementedError

    def decide(self, state: State) -> Decisions:
        raise NotImplementedError


class Dropout(nn.Module):
    def forward(self, values: Tensor) -> Tensor:
        return dropout(values, DROPOUT, self.training)


class BiLstm(nn.Module):
    """Two plain LSTMs. Packed sequences would bypass the CPU's fast kernels, so each sentence is
    turned round in place instead, and its padding stays at the end."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = Dropout()
        self.rightwards = nn.LSTM(width, HIDDEN, batch_first=True)
        self.leftwards = nn.LSTM(width, HIDDEN, batch_first=True)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        values = self.dropout(values)
        places = torch.arange(mask.numel(), device=mask.device).view(mask.shape)
        mirrored = 2 * places[:, :1] + mask.sum(1, keepdim=True) - 1 - places
        order = torch.where(mask, mirrored, places)
        backwards = self.leftwards(rows_of(values.flatten(0, 1), order))[0]
        return torch.cat([self.rightwards(values)[0], rows_of(backwards.flatten(0, 1), order)], -1)


class TaggedContext(nn.Module):
    """A head's own BiLSTM, over the encoder's output and the tags that the network expects."""

    TAG_SIZE = 96
    composition: Tensor

    def __init__(self, inventory: Inventory, width: int) -> None:
        super().__init__()
        composition = torch.from_numpy(inventory.composition.toarray())
        self.register_buffer("composition", composition, persistent=False)
        self.parts = nn.Linear(len(inventory.parts), self.TAG_SIZE)
        self.lstm = BiLstm(CONTEXT + width + self.TAG_SIZE)

    def forward(self, state: State) -> Tensor:
        tags = state.padded(state.tag_scores.softmax(1) @ self.parts(self.composition))
        values: Tensor = self.lstm(torch.cat([state.context, state.words, tags], -1), state.mask)
        return state.context + values


class ArcLabeller(nn.Module):
    """Scores the labels of the arc from each word to its head."""

    SIZE = 128

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.ends = dense(width, 2 * self.SIZE)
        self.scores = nn.Linear(3 * self.SIZE, labels)

    def forward(self, words: Tensor, heads: Tensor) -> Tensor:
        dependents, governors = self.ends(words).chunk(2, -1)
        with_root = functional.pad(governors, (0, 0, 1, 0))
        chosen = with_root.gather(1, heads[..., None].expand_as(dependents))
        scores: Tensor = self.scores(torch.cat([dependents, chosen, dependents * chosen], -1))
        return scores.float()


def dense(width: int, size: int) -> nn.Module:
    return nn.Sequential(Dropout(), nn.Linear(width, size), nn.LeakyReLU(0.1))


def rows_of(table: Tensor, numbers: Tensor) -> Tensor:
    """`table[numbers]`, with a much faster backward pass."""
    return table.index_select(0, numbers.flatten()).view(*numbers.shape, -1)


def cross_entropy(scores: Tensor, gold: Tensor, smoothing: float = 0) -> Tensor:
    return functional.cross_entropy(
        scores, gold, ignore_index=NO_TARGET, reduction="sum", label_smoothing=smoothing
    )


def path_loss(unary: Tensor, pairs: Tensor, lengths: Integers, gold: Tensor) -> Tensor:
    """A value with the gradient of a CRF's loss. Sentences of NO_TARGET add nothing."""
    by_unary, by_pairs = (
        torch.from_numpy(gradient).to(unary.device)
        for gradient in lattice.gradients(
            to_numpy(unary), to_numpy(pairs), lengths, gold.clamp(min=0).cpu().numpy()
        )
    )
    by_token = (unary * by_unary).sum(1) + (pairs * by_pairs).sum((1, 2))
    return by_token[gold != NO_TARGET].sum()


def to_numpy(values: Tensor) -> Floats:
    return np.asarray(values.detach().float().cpu())
