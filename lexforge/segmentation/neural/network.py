"""What the kinds of network share: their interface, their alphabet and the training loop."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexforge import progress
from lexforge.learning.networks import load_weights, weights_of
from lexforge.segmentation.labels import Example, Label
from lexforge.segmentation.neural.lattice import Lattice, Scorer, seen_transitions
from lexforge.segmentation.options import Options
from lexforge.segmentation.spans import Indices, by_length, in_batches

UNKNOWN_LETTER, WORD_EDGE = 0, 1
WARM_UP = 0.05
MAX_EPOCHS = 60


class Recipe(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    members: int = 1
    min_steps: int = 0  # a small training file gets more passes, up to MAX_EPOCHS


class Step(NamedTuple):
    loss: Tensor  # summed over the words
    words: int


class Network(nn.Module, ABC):
    """Scores all labelled spans of words. `settings` is JSON, and enough to build it again."""

    recipe: ClassVar[Recipe]
    letters_at_once: ClassVar[int] = 6000
    allowed: Tensor

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        self.settings = settings
        self.labels = [
            Label(kind, tuple(before), tuple(after)) for kind, before, after in settings["labels"]
        ]
        self.register_buffer("allowed", torch.zeros(len(self.labels) + 1, len(self.labels) + 1))
        self._letters = {c: n for n, c in enumerate(settings.get("alphabet", ""), WORD_EDGE + 1)}
        self.alphabet_size = len(self._letters) + 2

    @classmethod
    def untrained(cls, examples: Sequence[Example], labels: list[Label], options: Options) -> Self:
        alphabet = "".join(sorted({letter for each in examples for letter in each.word}))
        members = options.members or cls.recipe.members
        network = cls({"labels": labels, "alphabet": alphabet, "members": members})
        network.allowed = seen_transitions(examples, len(labels))
        return network

    @abstractmethod
    def lattice(self, words: list[str]) -> Lattice:
        """Score words of one length, in lower case."""

    @abstractmethod
    def passes(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> Iterator[Iterator[Step]]:
        """Endless passes over the examples, each giving the losses of its batches."""

    def add_words(self, words: Collection[str]) -> None:
        """Take note of a lexicon's words, if this kind has a use for them."""

    def scorer(self, company: Collection[str]) -> Scorer:
        """`lattice`, for words that come in the company of these others."""
        return self.lattice

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return weights_of(self)

    def load_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        load_weights(self, arrays)

    def letter_numbers(self, words: list[str]) -> Tensor:
        """[word, letter], with WORD_EDGE before and after each word."""
        number = self._letters.get
        rows = [
            [WORD_EDGE, *[number(c, UNKNOWN_LETTER) for c in word], WORD_EDGE] for word in words
        ]
        return torch.from_numpy(np.array(rows))

    def shuffled_batches(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> list[list[Example]]:
        groups = by_length(each.word for each in examples)
        batches = self.shuffled_rows(groups, random)
        return [[examples[n] for n in groups[group][rows]] for group, rows in batches]

    def shuffled_rows(
        self, groups: list[Indices], random: np.random.Generator
    ) -> list[tuple[int, Indices]]:
        """Batches, each as the number of a group and rows of that group."""
        batches = [
            (number, rows)
            for number, group in enumerate(groups)
            for rows in in_batches(random.permutation(len(group)), self.recipe.batch_size)
        ]
        return [batches[order] for order in random.permutation(len(batches))]


def fit(network: Network, examples: Sequence[Example], options: Options) -> None:
    """Train with AdamW, at a rate that rises briefly and then falls to zero."""
    recipe = network.recipe
    enough = min(recipe.min_steps * recipe.batch_size // len(examples), MAX_EPOCHS)
    epochs = options.epochs or max(recipe.epochs, enough)
    peak = options.rate or recipe.learning_rate
    weights = [each for each in network.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(
        weights, betas=(0.9, 0.98), weight_decay=recipe.weight_decay, fused=True
    )
    passes = network.passes(examples, np.random.default_rng(options.seed))
    seen, total = 0, epochs * len(examples)
    network.train()
    with progress.task("Training", total) as advance:
        for epoch in range(1, epochs + 1):
            summed_loss = 0.0
            for loss, words in next(passes):
                done = (seen + words / 2) / total
                rate = peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                optimiser.param_groups[0]["lr"] = rate
                (loss / recipe.batch_size).backward()
                nn.utils.clip_grad_norm_(weights, 2.0, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                seen += words
                summed_loss += loss.item()
                advance(words)
            progress.note(f"Pass {epoch} of {epochs}: loss {summed_loss / len(examples):.3f}")
    network.eval()
