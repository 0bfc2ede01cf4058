"""What the kinds of network share: their interface, their alphabet and their batches."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.learning.arrays import IMPOSSIBLE, Indices, NamedArrays
from lexforge.learning.networks import infer, load_weights, weights_of
from lexforge.learning.training import Hyperparameters, Loss
from lexforge.segmentation.labels import Label, LabelledWord
from lexforge.segmentation.lattice import EDGE, Lattice, best_morphs
from lexforge.segmentation.model import Segmentation
from lexforge.segmentation.options import SegmenterOptions
from lexforge.segmentation.spans import span_number

UNKNOWN_LETTER, WORD_EDGE = 0, 1
Buckets = Sequence[Sequence[LabelledWord]]  # the training words, by their length


class SpanNetwork(nn.Module, ABC):
    """Scores all labelled spans of words. `settings` is JSON, and enough to build it again."""

    defaults: ClassVar[Hyperparameters]
    min_steps: ClassVar[int] = 0  # a small training file gets more passes
    guesses_types: ClassVar[bool] = False  # of untyped examples, so as to learn where the root is
    letters_at_once: ClassVar[int] = 3000
    allowed: Tensor  # transitions that forbid what no example has, such as an ending first

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        self.settings = settings
        self.labels = [Label(kind, *map(tuple, zeros)) for kind, *zeros in settings["labels"]]
        self.register_buffer("allowed", torch.full([len(self.labels) + 1] * 2, IMPOSSIBLE))
        self._letters = {c: n for n, c in enumerate(settings.get("alphabet", ""), WORD_EDGE + 1)}
        self.alphabet_size = len(self._letters) + 2

    @classmethod
    def untrained(cls, words: Buckets, labels: list[Label], options: SegmenterOptions) -> Self:
        return cls(
            {"labels": labels, "alphabet": alphabet_of(words), "members": options.members or 3}
        )

    @abstractmethod
    def lattice(self, words: list[str]) -> Lattice:
        """Score words of one length, in lower case."""

    def segment(self, words: list[str]) -> list[Segmentation]:
        return best_morphs(words, self.lattice, self.labels, self.letters_at_once, infer)

    def loss(self, batch: list[LabelledWord]) -> Tensor:
        raise NotImplementedError

    def path_loss(self, batch: list[LabelledWord], spans: Tensor, transitions: Tensor) -> Tensor:
        """The negative log probability of the true segmentations, averaged over the members.

        The scores are the fields of a Lattice, with a first axis for the members.
        """
        rows, cells = torch.tensor([(n, c) for n, w in enumerate(batch) for c in self.cells(w)]).T
        before, after = transitions_in(batch)
        gold = spans.flatten(2)[:, rows, cells].sum() + transitions[:, before, after].sum()
        return (log_total(spans, transitions, len(batch[0].word)).sum() - gold) / len(spans)

    def cells(self, word: LabelledWord) -> list[int]:
        """Where its morphs lie in a flattened matrix of spans by labels."""
        return [span_number(start, end) * len(self.labels) + n for start, end, n in word.spans]

    def passes(self, words: Buckets, random: np.random.Generator) -> Iterator[Iterable[Loss]]:
        """Endless passes over the words, each giving the losses of its batches."""
        while True:
            batches = ([words[n][row] for row in rows] for n, rows in self.shuffled(words, random))
            yield (Loss(self.loss(batch), len(batch)) for batch in batches)

    def shuffled(self, words: Buckets, random: np.random.Generator) -> list[tuple[int, Indices]]:
        """Batches, each as the number of a bucket and rows of that bucket."""
        batches = [
            (number, rows)
            for number, size in enumerate(map(len, words))
            for rows in np.array_split(
                random.permutation(size), -(-size // self.defaults.batch_size)
            )
        ]
        return [batches[order] for order in random.permutation(len(batches))]

    def default_rate(self) -> float:
        return self.defaults.learning_rate

    def own_rates(self) -> dict[nn.Module, float]:
        """The parts whose learning rate is not the chosen one."""
        return {}

    def with_relatives(self, words: Collection[str]) -> Self:
        """This network, knowing of some unsegmented words if it has a use for them."""
        return self

    def parts(self) -> dict[str, Any]:
        return weights_of(self)

    def load(self, arrays: NamedArrays) -> None:
        load_weights(self, arrays)

    def letter_numbers(self, words: list[str]) -> Tensor:
        """[word, letter], with WORD_EDGE before and after each word."""
        rows = [[self._letters.get(letter, UNKNOWN_LETTER) for letter in word] for word in words]
        return torch.from_numpy(np.pad(rows, ((0, 0), (1, 1)), constant_values=WORD_EDGE))


def alphabet_of(words: Buckets) -> str:
    return "".join(sorted({letter for bucket in words for each in bucket for letter in each.word}))


def log_total(spans: Tensor, transitions: Tensor, length: int) -> Tensor:
    """For each member and word, the log of the summed weight of all segmentations."""
    entering = transitions[:, None, None, EDGE, :EDGE].expand(*spans.shape[:2], 1, -1)
    for by_start in spans.split(list(range(1, length + 1)), 2):
        leaving = (entering + by_start).logsumexp(2)
        onward = (leaving[..., None] + transitions[:, None, :EDGE]).logsumexp(2)
        entering = torch.cat([entering, onward[:, :, None, :EDGE]], 2)
    return torch.select(onward, -1, EDGE)


def transitions_in(words: Iterable[LabelledWord]) -> tuple[Tensor, ...]:
    """The cells of a table of transitions that these words pass through."""
    paths = ([EDGE, *(span.label for span in each.spans), EDGE] for each in words)
    return torch.tensor([step for path in paths for step in pairwise(path)]).unbind(1)
