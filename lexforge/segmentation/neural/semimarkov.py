"""The default: a semi-Markov CRF that scores whole morphs, from letters and from `MorphCounts`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.learning.arrays import Counts, Indices, NamedArrays
from lexforge.learning.networks import dropout, mixed_precision
from lexforge.learning.training import Hyperparameters, Loss
from lexforge.segmentation import counts
from lexforge.segmentation.counts import HeldOutCounts, MorphCounts, taken
from lexforge.segmentation.labels import Label, LabelledWord
from lexforge.segmentation.lattice import Lattice
from lexforge.segmentation.model import ROOT
from lexforge.segmentation.neural.network import (
    UNKNOWN_LETTER,
    Buckets,
    SpanNetwork,
)
from lexforge.segmentation.options import SegmenterOptions
from lexforge.segmentation.spans import all_spans

# Folds of many sizes prepare it for word lists and lexicons of many sizes.
FOLD_SHARES = (0.12, 0.12, 0.04, 0.08, 0.12, 0.17, 0.35)
FOLDS_WITHOUT_RELATIVES = 2  # in the rest, a word sees the others of its fold, unsegmented
SHARE_OF_ROOTS_HIDDEN = 0.3
TAUGHT_BONUS = 50.0
LETTER_SIZE, HIDDEN_SIZE, SPAN_SIZE, LONG_MORPH = 32, 96, 64, 12
LETTER_DROPOUT, RELATIVES_DROPOUT, DROPOUT = 0.1, 0.5, 0.2


class SemiMarkov(SpanNetwork):
    defaults = Hyperparameters(8, batch_size=64, learning_rate=6e-3, weight_decay=0.1)
    min_steps = 600
    guesses_types = True
    counts: MorphCounts

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        self.members = nn.ModuleList(
            _SpanScorer(self.alphabet_size, len(self.labels)) for _ in range(settings["members"])
        )

    @classmethod
    def untrained(cls, words: Buckets, labels: list[Label], options: SegmenterOptions) -> Self:
        network = super().untrained(words, labels, options)
        network.counts = MorphCounts.of(words, labels)
        network.settings["taught"] = {w.word: network.cells(w) for bucket in words for w in bucket}
        return network

    def with_relatives(self, words: Collection[str]) -> Self:
        network = copy(self)
        network.counts = self.counts.with_relatives(words)
        return network

    def lattice(self, words: list[str]) -> Lattice:
        spans, transitions = self._scores(words, self.counts.features(self.counts.look_up(words)))
        spans = spans.mean(0)
        # Training never lets a word see itself, so the networks would not trust it here.
        for row, word in enumerate(words):
            if cells := self.settings["taught"].get(word):
                spans[row].view(-1)[cells] += TAUGHT_BONUS
        return Lattice(spans.numpy(), transitions.mean(0).numpy())

    def passes(self, words: Buckets, random: np.random.Generator) -> Iterator[Iterable[Loss]]:
        held_out = HeldOutCounts(self.counts, words, self.labels)
        _, roots = np.unique([self._root(w) for each in words for w in each], return_inverse=True)
        while True:
            # Each pass deals new folds. Some roots go into one fold with all their words, which
            # is practice for roots never seen.
            whole = random.random(len(roots)) < SHARE_OF_ROOTS_HIDDEN
            by_root, by_word = random.choice(len(FOLD_SHARES), (2, len(roots)), p=FOLD_SHARES)
            folds = np.where(whole[roots], by_root[roots], by_word)
            features = _out_of_fold(held_out, np.split(folds, np.cumsum([*map(len, words)])[:-1]))
            yield (
                Loss(
                    self._loss([words[n][row] for row in rows], taken(features[n], rows)), len(rows)
                )
                for n, rows in self.shuffled(words, random)
            )

    def parts(self) -> dict[str, Any]:
        return super().parts() | self.counts._asdict()

    def load(self, arrays: NamedArrays) -> None:
        super().load(arrays)
        self.counts = MorphCounts.unpack(arrays)

    def _loss(self, batch: list[LabelledWord], features: Sequence[Counts]) -> Tensor:
        return self.path_loss(batch, *self._scores([each.word for each in batch], features))

    def _scores(self, words: list[str], features: Sequence[Counts]) -> tuple[Tensor, Tensor]:
        """The fields of a Lattice, with a first axis for the members."""
        letters = self.letter_numbers(words)
        # Rounding in bfloat16 varies with the batch, and a word's answer must not.
        with mixed_precision(self.training):
            # Bytes are exact in bfloat16, and converting here spares each member doing so.
            kind = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
            inputs = [torch.from_numpy(each).to(kind).div_(counts.LOG_SCALE) for each in features]
            spans, transitions = zip(
                *(each(letters, *inputs) for each in self.members), strict=True
            )
        return torch.stack(spans).float(), torch.stack(transitions) + self.allowed

    def _root(self, each: LabelledWord) -> str:
        roots = (
            each.word[start:end] for start, end, n in each.spans if self.labels[n].type == ROOT
        )
        return max(roots, key=len, default=each.word)


def _out_of_fold(held_out: HeldOutCounts, folds: list[Indices]) -> list[list[Counts]]:
    """For each bucket, the features of its words. `folds` has each word's fold."""
    by_fold = [
        held_out.features([each == fold for each in folds], fold >= FOLDS_WITHOUT_RELATIVES)
        for fold in range(len(FOLD_SHARES))
    ]
    return [
        taken(map(np.concatenate, zip(*parts, strict=True)), own.argsort(kind="stable").argsort())
        for own, *parts in zip(folds, *by_fold, strict=True)
    ]


class _SpanScorer(nn.Module):
    """Reads the gaps of a word with a BiLSTM, and scores each span from its two gaps."""

    def __init__(self, alphabet_size: int, labels: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(alphabet_size, LETTER_SIZE)
        self.gap_counts = nn.Linear(counts.GAP_FEATURES, 2 * LETTER_SIZE)
        self.layers = nn.ModuleList(
            nn.LSTM(size, HIDDEN_SIZE, batch_first=True, bidirectional=True)
            for size in (4 * LETTER_SIZE, 2 * HIDDEN_SIZE)
        )
        self.edges = nn.Linear(2 * HIDDEN_SIZE, 2 * SPAN_SIZE)
        self.known = nn.Linear(counts.MORPH_FEATURES, SPAN_SIZE, bias=False)
        self.families = nn.Linear(counts.FAMILY_FEATURES, SPAN_SIZE, bias=False)
        self.lengths = nn.Parameter(torch.zeros(LONG_MORPH + 1, SPAN_SIZE))
        self.output = nn.Linear(SPAN_SIZE, labels)
        self.transitions = nn.Parameter(torch.zeros(labels + 1, labels + 1))

    def forward(
        self, letters: Tensor, morphs: Tensor, families: Tensor, gaps: Tensor
    ) -> tuple[Tensor, Tensor]:
        if self.training:
            dropped = torch.rand(letters.shape) < LETTER_DROPOUT
            letters = letters.masked_fill(dropped, UNKNOWN_LETTER)
            # Otherwise it leans on relatives, and without them cannot find a new root.
            alone = torch.rand(len(letters), 1, 1) < RELATIVES_DROPOUT
            families = families.masked_fill(alone & torch.from_numpy(counts.OF_RELATIVES), 0)
        embedded = self.letters(letters)
        states = torch.cat([embedded[:, :-1], embedded[:, 1:], self.gap_counts(gaps).relu()], 2)
        for layer in self.layers:
            states = dropout(layer(states)[0], DROPOUT, self.training)
        starts, ends = map(torch.from_numpy, all_spans(letters.shape[1] - 2))
        # Rows of `edges` alternate: a gap as the start of a span, then as the end of one.
        edges = self.edges(states).view(len(letters), -1, SPAN_SIZE)
        picks = torch.eye(edges.shape[1])
        hidden = (picks[2 * starts] + picks[2 * ends + 1]) @ edges
        hidden += self.known(morphs)
        hidden += self.families(families)
        hidden += self.lengths[(ends - starts).clamp(max=LONG_MORPH)].to(hidden.dtype)
        return self.output(hidden.relu_()), self.transitions
