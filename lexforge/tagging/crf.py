"""A linear-chain CRF over a few hypotheses a token, whose weights belong to the parts of tags."""

from collections.abc import Collection, Iterator
from functools import partial
from math import prod
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import vstack

from lexforge.files.models import SavedModel
from lexforge.learning.arrays import Floats, Indices, Scores, Sparse, blocks, indicator
from lexforge.learning.batches import batches, training_batches
from lexforge.learning.packing import pack, unpack_sparse
from lexforge.tagging import features as family
from lexforge.tagging import lattice
from lexforge.tagging.hypotheses import SOURCE_TABLE, Hypotheses, Proposer
from lexforge.tagging.model import Annotation, Layer, Vocabularies
from lexforge.tagging.passages import Passage
from lexforge.tagging.treebanks import TaggedPassage

# The families of features that count at each distance from the word.
_THIRD = [family.WORD]
_SECOND = [*_THIRD, family.MSD]
_NEXT = [*_SECOND, family.AMBIGUITY_CLASS, family.SHAPE, *family.SUFFIXES[1:3]]
WINDOW = {-3: _THIRD, -2: _SECOND, -1: _NEXT, 0: family.ALL, 1: _NEXT, 2: _SECOND, 3: _THIRD}
MIN_NEIGHBOUR_COUNT = 3  # a rarer feature counts only for its own word
BATCH_TOKENS = 500
LEARNING_RATE = 0.05
DROPOUT = 0.4
# Most weights are this small, and a model is a fraction of the size without them.
NEGLIGIBLE = 0.02
# Sizes at which the intermediate arrays stay in the processor's cache.
_WORDS_AT_ONCE, _TOKENS_AT_ONCE = 400, 2000


class CrfWeights(NamedTuple):
    features: Floats  # features in their places of the window, by parts
    transitions: Floats  # parts by parts
    sources: Floats  # see SOURCE_TABLE


class Windows(NamedTuple):
    """Tokens by rows of weights: the features of each token and of its neighbours."""

    placed: Sparse  # the features of each distinct word, in each place of the window
    rows: Indices  # of `placed`: tokens by places

    def at(self, tokens: Indices) -> Sparse:
        by_place = self.placed[self.rows[tokens].ravel()]
        content = by_place.data, by_place.indices, by_place.indptr[:: len(WINDOW)]
        return Sparse(content, (len(tokens), by_place.shape[1]))


class Crf:
    kind = "crf"
    layers: Collection[Layer] = (Layer.TAGS,)

    def __init__(self, known: Vocabularies, counts: Sparse, rows: Indices, weights: CrfWeights):
        """`rows[place in the window, feature]` is a row of `weights.features`, or -1."""
        self.vocabularies, self.rows, self.weights = known, rows, weights
        self.composition = known.tags.composition
        self.proposer = Proposer(known.features, counts)

    @classmethod
    def unpack(cls, vocabularies: Vocabularies, saved: SavedModel) -> Self:
        arrays = saved.arrays
        features = unpack_sparse(arrays, "weights").toarray()
        weights = CrfWeights(features, arrays["moves"], arrays["cues"])
        return cls(vocabularies, unpack_sparse(arrays, "counts"), arrays["rows"], weights)

    def pack(self) -> SavedModel:
        features, transitions, sources = self.weights
        pruned = Sparse(features * (np.abs(features) > NEGLIGIBLE))
        parts = {"counts": self.proposer.counts, "weights": pruned, "rows": self.rows}
        return SavedModel({}, pack(parts | {"moves": transitions, "cues": sources}))

    def annotate(self, passage: Passage, layers: Collection[Layer]) -> Annotation:
        words = self.vocabularies.features.matrix(passage.types)
        masks = self.vocabularies.constraints.masks(passage.types)
        parts = blocks(len(passage.types), _WORDS_AT_ONCE)
        by_type = Hypotheses.joined([self.proposer.propose(words[n], masks.at(n)) for n in parts])
        windows, transitions = self.windows(words, passage), self.transitions()
        tags, lengths = np.empty_like(passage.tokens), passage.by_sentence.lengths
        for sentences in batches(lengths, _TOKENS_AT_ONCE):
            tokens = passage.by_sentence.items_of(sentences)
            hypotheses = by_type.at(passage.tokens[tokens])
            unary = self.unary(windows.at(tokens) @ self.weights.features, hypotheses)
            pairs = transitions.take(self.transition_cells(hypotheses.tags))
            path = lattice.best_path(unary, pairs, lengths[sentences])
            tags[tokens] = hypotheses.tags[np.arange(len(path)), path]
        return Annotation(tags.tolist())

    def windows(self, words: Sparse, passage: Passage) -> Windows:
        height, width = words.shape[0], len(self.weights.features)
        placed = []
        for rows in self.rows:
            columns = rows[words.indices]
            ends = np.concatenate([[0], np.cumsum(columns >= 0)], dtype=np.int32)[words.indptr]
            content = words.data[columns >= 0], columns[columns >= 0], ends
            placed.append(Sparse(content, (height, width)))
        # The first rows of the weights stand for places beyond the sentence.
        placed.append(indicator(([place] for place in range(len(WINDOW))), width))

        neighbours, places = passage.neighbours(np.array(list(WINDOW))), np.arange(len(WINDOW))
        inside = neighbours < height
        rows = np.where(inside, places * height + neighbours, len(WINDOW) * height + places)
        return Windows(vstack(placed, format="csr"), rows)

    def unary(self, by_part: Scores, hypotheses: Hypotheses) -> Scores:
        """Tokens by hypotheses, from the scores of tokens by parts."""
        scores = (self.parts_of(hypotheses.tags) @ by_part.ravel()).reshape(hypotheses.tags.shape)
        by_sources = self.weights.sources[hypotheses.cells].sum(axis=-1)
        return np.asarray(scores + (by_sources + hypotheses.bias))

    def parts_of(self, tags: Indices) -> Sparse:
        """For each hypothesis, its cells in a flattened matrix of tokens by parts."""
        parts = self.composition[tags.ravel()]
        width = parts.shape[1]
        shifts = np.arange(0, len(tags) * width, width, dtype=np.int32)
        cells = parts.indices + shifts.repeat(np.diff(parts.indptr[:: tags.shape[1]]))
        return Sparse((parts.data, cells, parts.indptr), (tags.size, len(tags) * width))

    def transitions(self) -> Scores:
        """Tags by tags."""
        return np.asarray(self.composition @ (self.composition @ self.weights.transitions.T).T)

    def transition_cells(self, tags: Indices) -> Indices:
        """For each hypothesis of a token after each of the token before."""
        before = np.roll(tags, 1, axis=0) * len(self.vocabularies.tags)
        return before[:, :, None] + tags[:, None, :]


def train_crf(data: TaggedPassage, passes: int, seed: int) -> Iterator[Crf]:
    """Maximise the likelihood with AdaGrad, and yield the model after each pass."""
    passage, lengths = data.passage, data.passage.by_sentence.lengths
    words = data.vocabularies.features.matrix(passage.types)
    counts, hypotheses = _jackknifed(data, words)
    rows = _weight_rows(data, words)
    composition = data.vocabularies.tags.composition
    tags, parts = composition.shape
    shapes = (rows.max() + 1, parts), (parts, parts), prod(SOURCE_TABLE)
    weights = CrfWeights(*(np.zeros(shape, np.float32) for shape in shapes))
    squares = CrfWeights(*(np.full(shape, 0.1, np.float32) for shape in shapes))
    crf = Crf(data.vocabularies, counts, rows, weights)
    windows = crf.windows(words, passage)
    random = np.random.default_rng(seed)

    for done in range(passes):
        adagrad = partial(_adagrad, LEARNING_RATE * (1 - done / passes))
        for sentences in training_batches(lengths, BATCH_TOKENS, random):
            tokens = passage.by_sentence.items_of(sentences)
            proposed = hypotheses.at(tokens)
            used, batch = _with_dropout(windows.at(tokens), random)
            unary = crf.unary(batch @ weights.features[used], proposed)
            cells = crf.transition_cells(proposed.tags)
            by_unary, by_pairs = lattice.gradients(
                unary, crf.transitions().take(cells), lengths[sentences], np.zeros_like(tokens)
            )
            by_part = (by_unary.ravel() @ crf.parts_of(proposed.tags)).reshape(-1, parts)
            by_tags = _totals(cells, by_pairs, tags * tags).reshape(tags, tags)
            by_parts = composition.T @ (composition.T @ by_tags.T).T
            by_source = _totals(proposed.cells, by_unary[..., None], len(weights.sources))
            adagrad(weights.features, squares.features, batch.T @ by_part, used)
            adagrad(weights.transitions, squares.transitions, by_parts, slice(None))
            adagrad(weights.sources, squares.sources, by_source, slice(None))
        yield crf


def _jackknifed(data: TaggedPassage, words: Sparse) -> tuple[Sparse, Hypotheses]:
    """Counts of features with tags, and each token's hypotheses from the other folds' counts.

    With its own count, a word seen once would always propose its gold tag, and the model would
    learn nothing about unknown words.
    """
    passage, (tags, features, constraints) = data.passage, data.vocabularies
    token_folds = data.folds[passage.by_sentence.rows]
    folds = [np.flatnonzero(token_folds == fold) for fold in np.unique(token_folds)]
    counts = []
    for tokens in folds:
        ones = np.ones(len(tokens), np.float32), (passage.tokens[tokens], data.gold[tokens])
        # The root keeps "je" from outweighing all other words in -je.
        counts.append((words.T @ Sparse(ones, (words.shape[0], len(tags))).sqrt()).tocsr())
    nothing = Sparse(counts[0].shape, dtype=np.float32)
    masks = constraints.masks(passage.types)
    found = []
    for tokens, own in zip(folds, counts, strict=True):
        proposer = Proposer(features, sum((each for each in counts if each is not own), nothing))
        for block in blocks(len(tokens), _TOKENS_AT_ONCE):
            types, rows = np.unique(passage.tokens[tokens[block]], return_inverse=True)
            gold = rows, data.gold[tokens[block]]
            found.append(proposer.propose(words[types], masks.at(types), gold))
    hypotheses = Hypotheses.joined(found).at(np.argsort(np.concatenate(folds)))
    hypotheses.bias[:, 0] = hypotheses.bias[:, 0].clip(min=0)  # the gold tag is never impossible
    return sum(counts, nothing), hypotheses


def _weight_rows(data: TaggedPassage, words: Sparse) -> Indices:
    frequent = np.bincount(data.passage.tokens) @ words >= MIN_NEIGHBOUR_COUNT
    families = data.vocabularies.features.families
    kept = np.array([np.isin(families, each) & (frequent | (n == 0)) for n, each in WINDOW.items()])
    numbers = kept.cumsum().reshape(kept.shape) - 1 + len(WINDOW)
    return np.where(kept, numbers, -1).astype(np.int32)


def _with_dropout(windows: Sparse, random: np.random.Generator) -> tuple[Indices, Sparse]:
    """Drop features at random. Return the columns still in use, and a matrix of only those."""
    windows.data *= (random.random(windows.nnz) >= DROPOUT) / np.float32(1 - DROPOUT)
    windows.eliminate_zeros()
    used, columns = np.unique(windows.indices, return_inverse=True)
    return used, Sparse((windows.data, columns, windows.indptr), (windows.shape[0], len(used)))


def _adagrad(
    rate: float, weights: Floats, squares: Floats, gradient: Floats, rows: Indices | slice
) -> None:
    squares[rows] = total = squares[rows] + gradient * gradient
    weights[rows] -= rate * gradient / np.sqrt(total)


def _totals(cells: Indices, values: Floats, size: int) -> Floats:
    spread = np.broadcast_to(values, cells.shape)
    return np.bincount(cells.ravel(), spread.ravel(), size).astype(np.float32)
