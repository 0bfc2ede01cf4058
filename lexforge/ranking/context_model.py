"""Learning from known words what neighbours say: after "u", a capital is a place in the locative.

A linear bag of features predicts a word's label from its context, as fastText's classifier does.
No treebank says which of a known word's labels is right, so any of them counts. scikit-learn has
no such loss, hence the few lines of gradient.
"""

from typing import NamedTuple, Self

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import softmax

from lexforge.counting.contexts import NEIGHBOURS
from lexforge.learning.arrays import Floats, Indices, Mask, Ragged, blocks, numbered, sums
from lexforge.ranking.contexts import Contexts
from lexforge.ranking.corpus import AttestedForms, Corpus
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.words import CAPITALS, CASES, SMALL, Words

_DIMENSIONS = 32
_EPOCHS = 2
_LEARNING_RATE = 0.07
_BATCH = 1024
_MOST_EXAMPLES = 250_000
_FEWEST_EXAMPLES = 2000
_LEAST_FEATURE_COUNT = 8
_AGREEING = ("Gender", "Case", "Number")


class _Weights(NamedTuple):
    features: Floats  # [feature, dimension]
    labels: Floats  # [label, dimension]
    biases: Floats  # by label


class ContextModel(NamedTuple):
    """A context is a row of `neighbours`: the numbers of the tokens in the places of NEIGHBOURS."""

    by_position: list[sparse.csr_array]  # [token, feature that is seen there often enough]
    weights: _Weights

    @classmethod
    def learn(
        cls,
        tokens: Words,
        listed: sparse.csr_array,
        labels: list[str],
        neighbours: Indices,
        allowed: sparse.csr_array,
    ) -> Self:
        """`listed` has the lexicon's labels for each token, and `allowed` for each context."""
        attributes = _attributes_by_label(labels)
        of_token = _token_features(tokens, listed, attributes)
        counts = (np.bincount(each, minlength=len(tokens)) @ of_token for each in neighbours.T)
        by_position = [of_token[:, each >= _LEAST_FEATURE_COUNT] for each in counts]
        features = _context_features(by_position, neighbours)
        return cls(by_position, _fit(features, allowed.tocsr().sign(), attributes))

    def vectors(self, neighbours: Indices) -> Floats:
        """Times a label's vector, plus its bias, each gives that label's score."""
        parts = (neighbours[block] for block in blocks(len(neighbours), 50 * _BATCH))
        features = (_context_features(self.by_position, each) for each in parts)
        return np.concatenate([each @ self.weights.features for each in features])


def learn_contexts(
    sample: pl.DataFrame, inventory: Inventory, corpus: Corpus, attested: AttestedForms
) -> Contexts:
    """Sum up each word's contexts in `sample`, a frame from `word_contexts`, in one vector."""
    spellings = pl.concat([sample[name] for name in ("form", *NEIGHBOURS)]).unique().sort()
    tokens = Words(spellings.to_list())
    numbers = sample.select(pl.col("form", *NEIGHBOURS).cast(pl.Enum(spellings)).to_physical())
    word, neighbours = numbers["form"].to_numpy(), numbers.select(*NEIGHBOURS).to_numpy()
    # A cell is a corpus word in one letter case: Luka and luka are two.
    cells = corpus.index.find(tokens.small.whole) * len(CASES) + tokens.cases
    known = _labels_by_cell(inventory, corpus, attested)
    as_spelt, in_small_letters = known[cells], known[cells - tokens.cases + SMALL]
    in_headline = (tokens.cases[word] == CAPITALS) & (tokens.cases[numbers["left1"]] == CAPITALS)
    opening = sample["opening"].to_numpy() | in_headline  # where a capital says nothing

    # A capital inside a sentence is a name's, even if the lexicon has only the common word.
    is_known = (as_spelt.sum(axis=1) > 0)[word] | (in_small_letters.sum(axis=1) > 0)[word] & opening
    examples = np.flatnonzero(is_known)[:_MOST_EXAMPLES]
    if len(examples) < _FEWEST_EXAMPLES:
        return Contexts.empty(corpus)
    allowed = as_spelt[word[examples]] + in_small_letters[word[examples]] * opening[examples, None]

    listed = (as_spelt + in_small_letters).sign()
    model = ContextModel.learn(tokens, listed, inventory.labels, neighbours[examples], allowed)
    vectors = model.vectors(neighbours)
    return _by_word(cells[word], opening, vectors, model.weights, inventory, corpus)


def _labels_by_cell(
    inventory: Inventory, corpus: Corpus, attested: AttestedForms
) -> sparse.csr_array:
    """[word and letter case, label]: whether the lexicon reads the one as the other."""
    sure = attested.trust == 1
    readings = inventory.templates.form_readings[attested.forms[sure]]
    owners, items = inventory.readings.pairs(readings)
    cells = (attested.words * len(CASES) + attested.cases)[sure][owners]
    shape = corpus.counts.size, len(inventory.labels)
    return _indicator(cells, inventory.reading_labels[items], *shape)


def _attributes_by_label(labels: list[str]) -> sparse.csr_array:
    """[label, attribute]. Labels share what they learn about "Case=dative", and about agreement."""
    parts = [label.split("|") for label in labels]
    stated = [[*each, " ".join(x for x in each if x.startswith(_AGREEING))] for each in parts]
    names, columns = numbered(name for each in stated for name in each)
    rows = Ragged(np.array(list(map(len, stated)))).rows
    return _indicator(rows, columns, len(labels), len(names))


def _token_features(
    tokens: Words, labels: sparse.csr_array, attributes: sparse.csr_array
) -> sparse.csr_array:
    """[token, feature]: its word, its endings, its capitals, and what the lexicon says of it."""
    every = np.arange(len(tokens))
    label_set = labels @ np.random.default_rng(0).random(labels.shape[1])  # a number for each set
    endings = (tokens.small.suffix(every, letters) for letters in (1, 2, 3))
    one_hot = [
        _indicator(every, np.unique(each, return_inverse=True)[1], len(tokens), len(tokens))
        for each in (tokens.small.whole, *endings, tokens.cases, label_set + 1000 * tokens.cases)
    ]
    shares = labels @ attributes / (2 * np.maximum(labels.sum(axis=1), 1))[:, None]
    return sparse.hstack([*one_hot, shares], "csr", np.float32)


def _context_features(by_position: list[sparse.csr_array], neighbours: Indices) -> sparse.csr_array:
    pairs = zip(by_position, neighbours.T, strict=True)
    return sparse.hstack([table[each] for table, each in pairs], "csr")


def _fit(
    features: sparse.csr_array, allowed: sparse.csr_array, attributes: sparse.csr_array
) -> _Weights:
    """Adagrad on the logarithm of the probability of all allowed labels together."""
    inputs = np.zeros((features.shape[1], _DIMENSIONS), np.float32)
    outputs = np.random.default_rng(0).standard_normal((attributes.shape[1], _DIMENSIONS), "f") / 10
    shares = (1 / allowed.sum(axis=1)) @ allowed + 0.5
    biases = np.log(shares / shares.sum()).astype(np.float32)
    parameters = inputs, outputs, biases
    squares = [np.ones_like(each) for each in parameters]
    for batch in blocks(features.shape[0], _BATCH) * _EPOCHS:
        context, right = features[batch], allowed[batch].tocoo()
        hidden, labels = context @ inputs, attributes @ outputs
        errors = softmax(hidden @ labels.T + biases, axis=1)
        chances = errors[right.coords] + 1e-12
        errors[right.coords] -= chances / sums(right.row, chances)[right.row]
        gradients = context.T @ (errors @ labels), attributes.T @ (errors.T @ hidden), errors.sum(0)
        for parameter, square, gradient in zip(parameters, squares, gradients, strict=True):
            square += gradient**2
            parameter -= _LEARNING_RATE * gradient / np.sqrt(square)
    return _Weights(inputs, attributes @ outputs, biases)


def _by_word(
    cells: Indices,
    opening: Mask,
    vectors: Floats,
    weights: _Weights,
    inventory: Inventory,
    corpus: Corpus,
) -> Contexts:
    """Average the `vectors` of each word's contexts."""
    seen, words, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    totals = _indicator(words, np.arange(len(words)), len(seen), len(words)) @ vectors
    means, prior = (totals / sizes[:, None]).astype(np.float16), softmax(weights.biases)
    normalisers = [
        np.log(np.exp(means[block].astype(np.float32) @ weights.labels.T) @ prior)
        for block in blocks(len(seen), _BATCH)
    ]
    rows = np.full(corpus.counts.size, len(seen), np.int32)
    rows[seen] = np.arange(len(seen))
    return Contexts(
        rows=rows.reshape(corpus.counts.shape),
        sizes=np.append(sizes, 0).astype(np.int16),
        inside=np.append(sums(words, ~opening) / sizes, 0).astype(np.float16),
        vectors=np.pad(means, [(0, 1), (0, 0)]),
        normalisers=np.append(np.concatenate(normalisers), np.float32(0)),
        labels=inventory.labels,
        label_vectors=weights.labels,
    )


def _indicator(rows: Indices, columns: Indices, *shape: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()
