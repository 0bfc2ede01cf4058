"""Words in context: a BiLSTM over characters, features, the lexicon and pretrained vectors."""

import sys
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.learning.arrays import Floats, Indices, Sparse
from lexforge.learning.networks import to_tensor
from lexforge.tagging.neural.blocks import CONTEXT, BiLstm, Dropout, rows_of
from lexforge.tagging.neural.head import PaddedBatch
from lexforge.tagging.passages import WordType

FEATURE_SIZE = 160
LETTER_SIZE = 32
SPELLING_SIZE = 64
# One LSTM reads a word's last letters and the other, backwards, its first. Inflection sits at the
# edges, and a fixed length needs no masks.
LAST_LETTERS, FIRST_LETTERS = 9, 5
LAYERS = 2
FEATURE_DROPOUT = 0.1
# A feature seen this often is dropped half the time, so the network does not lean on rare words.
RARITY = 2.0
# A token loses its features, its spelling or its vector, or all, and its context has to do instead.
SOURCE_DROPOUT, WORD_DROPOUT = 0.1, 0.04


def letters_of(types: Sequence[WordType], alphabet: str) -> Indices:
    """Numbers of the letters that the two LSTMs read. Padding is 0, and an unknown letter 1."""
    edges = "".join(
        word.spelling[-LAST_LETTERS:].rjust(LAST_LETTERS, "\0")
        + word.spelling[:FIRST_LETTERS][::-1].rjust(FIRST_LETTERS, "\0")
        for word in types
    )
    codes = np.frombuffer(edges.encode("utf-32-le"), "<u4")
    numbers = np.ones(sys.maxunicode + 1, np.int32)
    numbers[list(map(ord, alphabet))] = np.arange(len(alphabet)) + 2
    numbers[0] = 0
    return numbers.take(codes.reshape(len(types), -1))


class Encoder(nn.Module):
    frequency: Tensor  # of each embedded feature in training

    def __init__(self, features: int, letters: int, parts: int, pretrained: int, size: int) -> None:
        """Pretrained vectors are brought from the width `pretrained` to `size`."""
        super().__init__()
        self.register_buffer("frequency", torch.ones(features))
        self.features = nn.EmbeddingBag(features, FEATURE_SIZE, mode="sum")
        nn.init.normal_(self.features.weight, std=0.05)
        self.listed_parts = nn.Linear(parts, FEATURE_SIZE)
        self.letters = nn.Embedding(letters + 2, LETTER_SIZE)
        self.ending = nn.LSTM(LETTER_SIZE, SPELLING_SIZE, batch_first=True)
        self.beginning = nn.LSTM(LETTER_SIZE, SPELLING_SIZE, batch_first=True)
        self.source_sizes = [FEATURE_SIZE, 2 * SPELLING_SIZE]
        if pretrained:
            self.pretrained = nn.Sequential(Dropout(), nn.Linear(pretrained, size))
            self.source_sizes.append(size)
        self.width = sum(self.source_sizes)
        self.norm = nn.LayerNorm(self.width)
        self.layers = nn.ModuleList(BiLstm(CONTEXT if n else self.width) for n in range(LAYERS))

    def embed(self, features: Sparse, letters: Indices, listed_parts: Floats) -> Tensor:
        """A vector for each of some words, whatever its context."""
        spelt = rows_of(self.letters.weight, to_tensor(letters))
        pieces = [
            self._embedded(features) + self.listed_parts(to_tensor(listed_parts)),
            self.ending(spelt[:, :LAST_LETTERS])[0][:, -1],
            self.beginning(spelt[:, LAST_LETTERS:])[0][:, -1],
        ]
        return torch.cat(pieces, -1).to(pieces[-1].dtype)  # bfloat16, if that is in use

    def forward(
        self, words: Tensor, pretrained: Floats | None, batch: PaddedBatch, depth: int
    ) -> None:
        """Take a batch through `depth` layers. `words` and `pretrained` have a row a token."""
        precision = words.dtype
        if pretrained is not None:
            words = torch.cat([words, self.pretrained(to_tensor(pretrained).float())], -1)
        words = self.norm(words).to(precision)
        batch.words = batch.padded(self._thinned(words, batch) if self.training else words)
        first, *others = self.layers
        batch.context = first(batch.words, batch.mask)
        for layer in others[: depth - 1]:
            batch.context = batch.context + layer(batch.context, batch.mask)

    def _thinned(self, words: Tensor, batch: PaddedBatch) -> Tensor:
        """A token that loses its features also loses its lexicon tags in the batch."""
        draws = torch.rand(len(words), 1 + len(self.source_sizes), device=words.device)
        kept = (draws[:, :1] > WORD_DROPOUT) & (draws[:, 1:] > SOURCE_DROPOUT)
        tokens, tags = batch.listed
        batch.listed = tokens[kept[tokens, 0]], tags[kept[tokens, 0]]
        return words * kept.repeat_interleave(to_tensor(np.array(self.source_sizes)), 1)

    def _embedded(self, features: Sparse) -> Tensor:
        numbers, weights = to_tensor(features.indices).long(), None
        if self.training:
            risk = (RARITY / (RARITY + self.frequency[numbers])).clamp(min=FEATURE_DROPOUT)
            weights = (torch.rand_like(risk) > risk) / (1 - FEATURE_DROPOUT)
        sums: Tensor = self.features(numbers, to_tensor(features.indptr[:-1]).long(), weights)
        return sums
