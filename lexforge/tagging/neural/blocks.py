"""Building blocks of the encoder and the heads."""

import torch
from torch import Tensor, nn

from lexforge.learning.networks import dropout
from lexforge.tagging.neural.head import PaddedBatch

HIDDEN = 192  # in each direction
CONTEXT = 2 * HIDDEN
DROPOUT = 0.35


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

    def __init__(self, parts: int, width: int) -> None:
        super().__init__()
        self.parts = nn.Linear(parts, self.TAG_SIZE)
        self.lstm = BiLstm(CONTEXT + width + self.TAG_SIZE)

    def forward(self, batch: PaddedBatch) -> Tensor:
        tags = batch.padded(batch.tag_scores.softmax(1) @ self.parts(batch.composition))
        values: Tensor = self.lstm(torch.cat([batch.context, batch.words, tags], -1), batch.mask)
        return batch.context + values


class ArcLabeller(nn.Module):
    """Scores the labels of the arc from each word to its head."""

    SIZE = 128

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.ends = dense(width, 2 * self.SIZE)
        self.scores = nn.Linear(3 * self.SIZE, labels)

    def forward(self, words: Tensor, heads: Tensor) -> Tensor:
        dependents, governors = self.ends(words).chunk(2, -1)
        with_root = nn.functional.pad(governors, (0, 0, 1, 0))
        chosen = with_root.gather(1, heads[..., None].expand_as(dependents))
        scores: Tensor = self.scores(torch.cat([dependents, chosen, dependents * chosen], -1))
        return scores.float()


def dense(width: int, size: int) -> nn.Module:
    return nn.Sequential(Dropout(), nn.Linear(width, size), nn.LeakyReLU(0.1))


def rows_of(table: Tensor, numbers: Tensor) -> Tensor:
    """`table[numbers]`, with a much faster backward pass."""
    return table.index_select(0, numbers.flatten()).view(*numbers.shape, -1)
