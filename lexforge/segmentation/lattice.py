"""The best of all ways to cut a word into labelled spans.

Every kind of model is decoded here, so its output spells the word and its labels are well formed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexforge import progress
from lexforge.learning.arrays import Floats, Indices, Scores, blocks
from lexforge.segmentation.labels import Label, LabelledSpan, decode
from lexforge.segmentation.model import Segmentation, lower_case
from lexforge.segmentation.spans import by_length, span_number

EDGE = -1  # the start and the end of a word, in a table of transitions


class Lattice(NamedTuple):
    """Scores for words of one length."""

    spans: Scores  # [word, span, label]
    transitions: Scores  # [label or EDGE, next label or EDGE]

    def best(self, length: int) -> list[tuple[list[LabelledSpan], float]]:
        """For each word, its best segmentation by Viterbi's algorithm, with its probability."""
        spans = np.ascontiguousarray(self.spans.transpose(1, 2, 0))  # NumPy likes a long last axis
        transitions = self.transitions[..., None]
        # At each gap, for each label that may begin there: the best score so far, and the weight
        # of all ways to get there, as a multiple of the best one's.
        scores = np.empty((length + 1, len(transitions), len(self.spans)), np.float32)
        weights = np.ones(scores.shape)
        scores[0] = transitions[EDGE]
        starts, labels = [], []
        for end in range(1, length + 1):
            ending_here = spans[span_number(0, end) : span_number(0, end + 1)]
            score, weight, start = _best(scores[:end, :EDGE] + ending_here, weights[:end, :EDGE])
            onward = score[:, None] + transitions[:EDGE]
            scores[end], weights[end], label = _best(onward, weight[:, None])
            starts.append(start)
            labels.append(label)
        return list(zip(_traced(starts, labels), (1 / weights[-1, EDGE]).tolist(), strict=True))


def best_morphs(
    words: Sequence[str],
    lattice_of: Callable[[list[str]], Lattice],
    labels: Sequence[Label],
    letters_at_once: int,
    run: Callable[..., Iterable[dict[str, Segmentation]]] = map,
) -> list[Segmentation]:
    """`lattice_of` scores words of one length, in lower case. `run` may use several cores."""

    def segment(batch: list[str]) -> dict[str, Segmentation]:
        paths = lattice_of([lower_case(word) for word in batch]).best(len(batch[0]))
        return {
            word: Segmentation(decode(word, spans, labels), confidence=probability)
            for word, (spans, probability) in zip(batch, paths, strict=True)
        }

    batches = [
        group[block]
        for length, group in by_length(words).items()
        for block in blocks(len(group), letters_at_once // length)
    ]
    found: dict[str, Segmentation] = {}
    for some in progress.track(run(segment, batches), "Segmenting", len(batches)):
        found |= some
    return [found[word] for word in words]


def _best(scores: Scores, weights: Floats) -> tuple[Scores, Floats, Indices]:
    """Along the first axis: the best score, the weight of all against it, and its place."""
    best = scores.max(axis=0)
    return best, (weights * np.exp(scores - best)).sum(axis=0), scores.argmax(axis=0)


def _traced(starts: list[Indices], labels: list[Indices]) -> Iterator[list[LabelledSpan]]:
    """Each word's path, from the choices at each [end - 1][label, word]."""
    for word in range(starts[0].shape[1]):
        spans, end, label = [], len(starts), EDGE
        while end:
            label = labels[end - 1].item(label, word)
            spans.append(LabelledSpan(starts[end - 1].item(label, word), end, label))
            end = spans[-1].start
        yield spans[::-1]
