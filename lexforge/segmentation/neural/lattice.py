"""All ways to cut a word into labelled spans: the best one, and the total of all.

Every kind of model is decoded here, so its output spells the word and its labels are well formed.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from lexforge import progress
from lexforge.learning.networks import thread_for_each_core
from lexforge.segmentation.labels import Example, Label, Piece, decode
from lexforge.segmentation.model import Segmentation, fold_case
from lexforge.segmentation.spans import by_length, in_batches, span_number

# Finite, so that a word gets an answer even where no sequence seen in training fits it.
FORBIDDEN = -1e4
EDGE = -1  # the start and the end of a word, in a table of transitions


class Lattice(NamedTuple):
    """Scores for words of one length."""

    spans: Tensor  # [word, span, label]
    transitions: Tensor  # [label or EDGE, next label or EDGE]
    length: int

    def log_total(self) -> Tensor:
        """For each word, the log of the summed weight of all its segmentations."""
        entering = self.transitions[EDGE, :EDGE].expand(len(self.spans), 1, -1)
        for scores in self._by_end():
            leaving = (entering + scores).logsumexp(1)
            onward = (leaving[:, :, None] + self.transitions[:EDGE]).logsumexp(1)
            entering = torch.cat([entering, onward[:, None, :EDGE]], 1)
        return onward[:, EDGE]

    def summed_score(self, examples: Sequence[Example]) -> Tensor:
        """The scores of these words' true segmentations, added up."""
        cells = [
            (row, span_number(start, end), label)
            for row, example in enumerate(examples)
            for start, end, label in example.pieces
        ]
        steps = [step for example in examples for step in _steps(example)]
        return (
            self.spans[torch.tensor(cells).unbind(1)].sum()
            + self.transitions[torch.tensor(steps).unbind(1)].sum()
        )

    def best(self) -> list[tuple[list[Piece], float]]:
        """For each word, its best segmentation with its probability."""
        entering = self.transitions[EDGE, :EDGE].expand(len(self.spans), 1, -1)
        best_starts, best_labels = [], []
        for scores in self._by_end():
            leaving, starts = (entering + scores).max(1)
            onward, labels = (leaving[:, :, None] + self.transitions[:EDGE]).max(1)
            entering = torch.cat([entering, onward[:, None, :EDGE]], 1)
            best_starts.append(starts)
            best_labels.append(labels)
        probabilities = (onward[:, EDGE] - self.log_total()).exp().clamp(max=1).tolist()
        starts, labels = torch.stack(best_starts, 1), torch.stack(best_labels, 1)
        paths = map(_trace_back, starts.tolist(), labels.tolist())
        return list(zip(paths, probabilities, strict=True))

    def _by_end(self) -> Sequence[Tensor]:
        return torch.split(self.spans, list(range(1, self.length + 1)), 1)


# Scores words of one length, in lower case.
Scorer = Callable[[list[str]], Lattice]


def best_morphs(
    words: Sequence[str], scorer: Scorer, labels: Sequence[Label], letters_at_once: int
) -> list[Segmentation]:
    @torch.inference_mode()
    def segment(batch: list[str]) -> dict[str, Segmentation]:
        paths = scorer([fold_case(word) for word in batch]).best()
        return {
            word: Segmentation(decode(word, pieces, labels), confidence=probability)
            for word, (pieces, probability) in zip(batch, paths, strict=True)
        }

    batches = [
        [words[position] for position in positions]
        for group in by_length(words)
        for positions in in_batches(group, letters_at_once // len(words[group[0]]))
    ]
    found: dict[str, Segmentation] = {}
    with progress.task("Segmenting", len(words)) as advance, thread_for_each_core() as pool:
        for some in pool.map(segment, batches):
            found |= some
            advance(len(some))
    return [found[word] for word in words]


def seen_transitions(examples: Sequence[Example], labels: int) -> Tensor:
    """Transitions that forbid what no example has, such as an ending at the start of a word."""
    seen = {step for example in examples for step in _steps(example)}
    transitions = torch.full((labels + 1, labels + 1), FORBIDDEN)
    transitions[torch.tensor(list(seen)).unbind(1)] = 0
    return transitions


def _steps(example: Example) -> list[tuple[int, int]]:
    return list(pairwise([EDGE, *(piece.label for piece in example.pieces), EDGE]))


def _trace_back(starts: list[list[int]], labels: list[list[int]]) -> list[Piece]:
    pieces, end, label = [], len(starts), EDGE
    while end:
        label = labels[end - 1][label]
        start = starts[end - 1][label]
        pieces.append(Piece(start, end, label))
        end = start
    return pieces[::-1]
