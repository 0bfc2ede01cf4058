"""The default: a semi-Markov CRF that scores whole morphs, from letters and from `Evidence`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexforge.learning.networks import dropout, fast_products
from lexforge.segmentation.contexts import Outcomes, outcomes_of
from lexforge.segmentation.evidence import (
    FAMILY_FEATURES,
    GAP_FEATURES,
    KNOWN_FEATURES,
    LOG_SCALE,
    Evidence,
    Features,
    Lookup,
)
from lexforge.segmentation.labels import Example, Label
from lexforge.segmentation.model import ROOT
from lexforge.segmentation.neural.lattice import Lattice, Scorer
from lexforge.segmentation.neural.network import UNKNOWN_LETTER, Network, Recipe, Step
from lexforge.segmentation.options import Options
from lexforge.segmentation.spans import Indices, all_spans, by_length, span_number

# Folds of many sizes prepare it for word lists and lexicons of many sizes.
FOLD_SHARES = (0.12, 0.12, 0.04, 0.08, 0.12, 0.17, 0.35)
FOLDS_WITHOUT_COMPANY = 2  # in the rest, a word sees the others of its fold, unsegmented
SHARE_OF_ROOTS_HIDDEN = 0.3
TAUGHT_BONUS = 50.0
LETTER_SIZE, HIDDEN_SIZE, SPAN_SIZE, LONG_MORPH = 32, 96, 64, 12
LETTER_DROPOUT, DROPOUT = 0.1, 0.2


class _Group(NamedTuple):
    """The training words of one length."""

    positions: Indices
    found: Lookup
    outcomes: Outcomes


class SemiMarkov(Network):
    recipe = Recipe(
        epochs=8, batch_size=64, learning_rate=6e-3, weight_decay=0.1, members=3, min_steps=600
    )
    evidence: Evidence

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        self.members = nn.ModuleList(
            _SpanScorer(self.alphabet_size, len(self.labels)) for _ in range(settings["members"])
        )

    @classmethod
    def untrained(cls, examples: Sequence[Example], labels: list[Label], options: Options) -> Self:
        network = super().untrained(examples, labels, options)
        network.evidence = Evidence.gather(examples, labels)
        network.settings["taught"] = {
            word: [span_number(start, end) * len(labels) + label for start, end, label in pieces]
            for word, pieces in examples
        }
        return network

    def scorer(self, company: Collection[str]) -> Scorer:
        return partial(self.lattice, evidence=self.evidence.with_words(company))

    def lattice(self, words: list[str], evidence: Evidence | None = None) -> Lattice:
        evidence = evidence or self.evidence
        lattices = self._lattices(words, evidence.features(evidence.look_up(words)))
        spans = torch.stack([each.spans for each in lattices]).mean(0)
        # Training never lets a word see itself, so the networks would not trust it here.
        for row, word in enumerate(words):
            if cells := self.settings["taught"].get(word):
                spans[row].view(-1)[cells] += TAUGHT_BONUS
        transitions = torch.stack([each.transitions for each in lattices]).mean(0)
        return Lattice(spans, transitions, len(words[0]))

    def passes(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> Iterator[Iterator[Step]]:
        evidence, groups = self.evidence.for_training(), []
        for positions in by_length(each.word for each in examples):
            members = [examples[position] for position in positions]
            found = evidence.look_up([each.word for each in members])
            groups.append(_Group(positions, found, outcomes_of(members, self.labels)))
        _, roots = np.unique([self._root(each) for each in examples], return_inverse=True)
        while True:
            # A word must not see itself in the counts, so each pass deals new folds. Some roots
            # go into one fold with all their words, which is practice for roots never seen.
            whole = random.random(len(roots)) < SHARE_OF_ROOTS_HIDDEN
            by_root, by_word = random.choice(len(FOLD_SHARES), (2, len(roots)), p=FOLD_SHARES)
            folds = np.where(whole[roots], by_root[roots], by_word)
            features = _out_of_fold(evidence, groups, folds)
            yield (
                self._step([examples[n] for n in groups[g].positions[rows]], features[g].take(rows))
                for g, rows in self.shuffled_rows([group.positions for group in groups], random)
            )

    def add_words(self, words: Collection[str]) -> None:
        self.evidence = self.evidence.with_words(words)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return super().to_arrays() | self.evidence.to_arrays()

    def load_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().load_arrays(arrays)
        self.evidence = Evidence.from_arrays(arrays)

    def _step(self, batch: list[Example], features: Features) -> Step:
        losses = [
            lattice.log_total().sum() - lattice.summed_score(batch)
            for lattice in self._lattices([each.word for each in batch], features)
        ]
        return Step(torch.stack(losses).mean(), len(batch))

    def _lattices(self, words: list[str], features: Features) -> list[Lattice]:
        letters = self.letter_numbers(words)
        with fast_products():
            # Bytes are exact in bfloat16, and converting here spares each member doing so.
            kind = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
            counts = [torch.from_numpy(each).to(kind).div_(LOG_SCALE) for each in features]
            scores = [member(letters, *counts) for member in self.members]
        return [
            Lattice(spans.float(), transitions + self.allowed, len(words[0]))
            for spans, transitions in scores
        ]

    def _root(self, example: Example) -> str:
        roots = (
            example.word[start:end]
            for start, end, label in example.pieces
            if self.labels[label].type == ROOT
        )
        return max(roots, key=len, default=example.word)


def _out_of_fold(evidence: Evidence, groups: list[_Group], folds: Indices) -> list[Features]:
    """For each group, the features of its words as counted from the other folds."""
    features = [Features.empty(group.found) for group in groups]
    for fold in np.unique(folds):
        held = [np.flatnonzero(folds[group.positions] == fold) for group in groups]
        found = [group.found.take(rows) for group, rows in zip(groups, held, strict=True)]
        truths = [group.outcomes.take(rows) for group, rows in zip(groups, held, strict=True)]
        in_company = int(fold) >= FOLDS_WITHOUT_COMPANY
        others = evidence.hiding(found, truths, as_unsegmented=in_company)
        for table, rows, own in zip(features, held, found, strict=True):
            counted = others.features(own._replace(listed=own.listed | in_company))
            for part, values in zip(table, counted, strict=True):
                part[rows] = values
    return features


class _SpanScorer(nn.Module):
    """Reads the gaps of a word with a BiLSTM, and scores each span from its two gaps."""

    def __init__(self, alphabet_size: int, labels: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(alphabet_size, LETTER_SIZE)
        self.gap_counts = nn.Linear(GAP_FEATURES, 2 * LETTER_SIZE)
        self.layers = nn.ModuleList(
            nn.LSTM(size, HIDDEN_SIZE, batch_first=True, bidirectional=True)
            for size in (4 * LETTER_SIZE, 2 * HIDDEN_SIZE)
        )
        self.edges = nn.Linear(2 * HIDDEN_SIZE, 2 * SPAN_SIZE)
        self.known = nn.Linear(KNOWN_FEATURES, SPAN_SIZE, bias=False)
        self.families = nn.Linear(FAMILY_FEATURES, SPAN_SIZE, bias=False)
        self.lengths = nn.Parameter(torch.zeros(LONG_MORPH + 1, SPAN_SIZE))
        self.output = nn.Linear(SPAN_SIZE, labels)
        self.transitions = nn.Parameter(torch.zeros(labels + 1, labels + 1))

    def forward(
        self, letters: Tensor, known: Tensor, families: Tensor, gaps: Tensor
    ) -> tuple[Tensor, Tensor]:
        if self.training:
            letters = letters.masked_fill(
                torch.rand(letters.shape) < LETTER_DROPOUT, UNKNOWN_LETTER
            )
        embedded = self.letters(letters)
        states = torch.cat([embedded[:, :-1], embedded[:, 1:], self.gap_counts(gaps).relu()], 2)
        for layer in self.layers:
            states = dropout(layer(states)[0], DROPOUT, self.training)
        starts, ends = map(torch.from_numpy, all_spans(letters.shape[1] - 2))
        # Rows of `edges` alternate: a gap as the start of a span, then as the end of one.
        edges = self.edges(states).view(len(letters), -1, SPAN_SIZE)
        picks = torch.eye(edges.shape[1])
        hidden = (picks[2 * starts] + picks[2 * ends + 1]) @ edges
        hidden += self.known(known)
        hidden += self.families(families)
        hidden += self.lengths[(ends - starts).clamp(max=LONG_MORPH)].to(hidden.dtype)
        return self.output(hidden.relu_()), self.transitions
