"""Labelling each letter as the beginning, middle or end of a morph, or a single-letter one."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

from lexforge.learning.networks import dropout, mixed_precision
from lexforge.learning.training import Hyperparameters
from lexforge.segmentation.labels import LabelledWord
from lexforge.segmentation.lattice import Lattice
from lexforge.segmentation.neural.network import SpanNetwork
from lexforge.segmentation.spans import all_spans

BEGINNING, MIDDLE, END, SINGLE = range(PLACES := 4)


class LetterTagger(SpanNetwork):
    @abstractmethod
    def logits(self, words: list[str]) -> Tensor:
        """[member, word, letter, label * PLACES + place]"""

    def lattice(self, words: list[str]) -> Lattice:
        scores = self.logits(words).softmax(-1).mean(0).clamp(min=1e-12).log()
        return Lattice(span_scores(scores).numpy(), self.allowed.numpy())

    def loss(self, batch: list[LabelledWord]) -> Tensor:
        logits = self.logits([each.word for each in batch])
        tags = torch.tensor([tag for each in batch for tag in _tags(each)]).repeat(len(logits))
        return nn.functional.cross_entropy(logits.flatten(0, 2), tags, reduction="sum") / len(
            logits
        )


class ConvolutionalEnsemble(LetterTagger):
    """Sorokin and Kravtsova: three networks of three layers, a window of 5 and 192 filters."""

    defaults = Hyperparameters(15, batch_size=64, learning_rate=3e-3, weight_decay=0.1)
    min_steps = 1500

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        self.members = nn.ModuleList(
            _Convolutions(self.alphabet_size, len(self.labels) * PLACES)
            for _ in range(settings["members"])
        )

    def logits(self, words: list[str]) -> Tensor:
        letters = nn.functional.one_hot(self.letter_numbers(words), self.alphabet_size).float()
        with mixed_precision():
            return torch.stack([member(letters) for member in self.members]).float()


class _Convolutions(nn.Module):
    WINDOW, FILTERS, DENSE, DROPOUT = 5, 192, 64, 0.2

    def __init__(self, alphabet_size: int, tags: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Linear(self.WINDOW * size, self.FILTERS)
            for size in (alphabet_size, self.FILTERS, self.FILTERS)
        )
        self.output = nn.Sequential(
            nn.Linear(self.FILTERS, self.DENSE), nn.ReLU(), nn.Linear(self.DENSE, tags)
        )

    def forward(self, values: Tensor) -> Tensor:
        length, margin = values.shape[1], self.WINDOW // 2
        for layer in self.layers:
            # One matrix product: Conv1d would prepare its kernel anew for each shape of batch.
            padded = nn.functional.pad(values, (0, 0, margin, margin))
            windows = torch.cat([padded[:, n : n + length] for n in range(self.WINDOW)], 2)
            values = dropout(layer(windows).relu(), self.DROPOUT, self.training)
        logits: Tensor = self.output(values[:, 1:-1])
        return logits


def span_scores(scores: Tensor) -> Tensor:
    """[word, span, label]: the sum of the `scores` of a span's letters in their places."""
    beginning, middle, end, single = scores.unflatten(-1, (-1, PLACES)).unbind(-1)
    starts, ends = map(torch.from_numpy, all_spans(scores.shape[1]))
    middles = middle.cumsum(1)
    inside = middles[:, ends - 2 + (ends == 1)] - middles[:, starts]
    longer = beginning[:, starts] + inside + end[:, ends - 1]
    return torch.where((ends - starts == 1)[:, None], single[:, starts], longer)


def _tags(word: LabelledWord) -> Iterator[int]:
    for start, end, label in word.spans:
        places = [BEGINNING, *[MIDDLE] * (end - start - 2), END] if end - start > 1 else [SINGLE]
        yield from (label * PLACES + place for place in places)
