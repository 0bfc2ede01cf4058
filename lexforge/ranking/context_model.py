"""Learning from known words what neighbours say: after "u", a capital is a place in the locative.

A linear bag of features predicts a word's label from its context, as fastText's classifier does.
No treebank says which of a known word's labels is right, so any of them counts. No library has
that loss, hence the few lines of gradient.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from lexforge.counting.contexts import NEIGHBOURS
from lexforge.learning.arrays import Floats, Indices, Mask, Ragged, blocks, numbered, sums
from lexforge.ranking.contexts import Contexts
from lexforge.ranking.corpus import AttestedForms, Corpus
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.words import CAPITALS, CASES, SMALL, Words

_DIMENSIONS = 32
_EPOCHS = 2
_LEARNING_RATE = 0.05
_BATCH = 1024
_MOST_EXAMPLES = 300_000
_FEWEST_EXAMPLES = 2000
_LEAST_FEATURE_COUNT = 8


class _Weights(NamedTuple):
    features: Floats  # [feature, dimension]
    labels: Floats  # [label, dimension]
    biases: Floats  # by label


def learn_contexts(
    sample: pl.DataFrame, inventory: Inventory, corpus: Corpus, attested: AttestedForms
) -> Contexts:
    """Sum up each word's contexts in `sample`, a frame from `word_contexts`, in one vector."""
    spellings = pl.concat([sample[name] for name in ("form", *NEIGHBOURS)]).unique().sort()
    tokens = Words(spellings.to_list())
    places = sample.select(pl.col("form", *NEIGHBOURS).cast(pl.Enum(spellings)).to_physical())
    word, *neighbours = places.to_numpy().astype(np.int64).T
    cells = corpus.index.find(tokens.small.whole) * len(CASES) + tokens.cases
    known = _labels_by_cell(inventory, corpus, attested)
    as_spelt, in_small_letters = known[cells], known[cells - tokens.cases + SMALL]
    opening = sample["opening"].to_numpy()
    # A capital inside a sentence is a name's, even if the lexicon has only the common word.
    allowed = (as_spelt[word] + in_small_letters[word].multiply(opening[:, None])).tocsr()

    attributes = _attributes_by_label(inventory.labels)
    features = _features(tokens, (as_spelt + in_small_letters).sign(), attributes, neighbours)
    examples = np.flatnonzero(np.diff(allowed.indptr))[:_MOST_EXAMPLES]
    if len(examples) < _FEWEST_EXAMPLES:
        return Contexts.empty(corpus)
    in_headline = (tokens.cases[word] == CAPITALS) & (tokens.cases[neighbours[2]] == CAPITALS)
    opening = opening | in_headline
    weights = _fit(features[examples], allowed[examples], attributes)
    return _by_word(cells[word], opening, features, weights, inventory.labels, corpus)


def _labels_by_cell(
    inventory: Inventory, corpus: Corpus, attested: AttestedForms
) -> sparse.csr_array:
    """[word and letter case, label]: whether the lexicon reads the one as the other."""
    owners, items = inventory.readings.pairs(inventory.templates.form_readings[attested.forms])
    cells = (attested.words * len(CASES) + attested.cases)[owners]
    return _indicator(
        cells, inventory.reading_labels[items], corpus.counts.size, len(inventory.labels)
    )


def _attributes_by_label(labels: list[str]) -> sparse.csr_array:
    """[label, attribute]. Labels share what they learn about "Case=dative"."""
    stated = [label.split("|") for label in labels]
    agreeing = [
        [*each, " ".join(x for x in each if x.startswith(("Gender", "Case", "Number")))]
        for each in stated
    ]
    names, columns = numbered(name for each in agreeing for name in each)
    rows = Ragged(np.array(list(map(len, agreeing)))).rows
    return _indicator(rows, columns, len(labels), len(names))


def _features(
    tokens: Words,
    labels: sparse.csr_array,
    attributes: sparse.csr_array,
    neighbours: Sequence[Indices],
) -> sparse.csr_array:
    """[context, feature]: each neighbour's word, ending, capitals, and what the lexicon says."""
    every = np.arange(len(tokens))
    label_sets = labels @ np.random.default_rng(0).random(labels.shape[1])
    unknown_case = np.where(label_sets > 0, label_sets, -1) * len(CASES) + tokens.cases
    facts = (tokens.small.whole, tokens.small.suffix(every, 2), tokens.cases, unknown_case)
    one_hot = [
        _indicator(every, np.unique(each, return_inverse=True)[1], len(tokens), len(tokens))
        for each in facts
    ]
    shares = (labels @ attributes).multiply(1 / np.maximum(labels.sum(axis=1), 1)[:, None])
    of_token = sparse.hstack([*one_hot, shares * 0.5], "csr", np.float32)
    columns = []
    for neighbour in neighbours:
        times = np.bincount(neighbour, minlength=len(tokens)) @ of_token
        columns.append(of_token[:, times >= _LEAST_FEATURE_COUNT][neighbour])
    return sparse.hstack(columns, "csr")


def _fit(
    features: sparse.csr_array, allowed: sparse.csr_array, attributes: sparse.csr_array
) -> _Weights:
    """Adagrad on the logarithm of the probability of all allowed labels together."""
    random = np.random.default_rng(0)
    inputs = np.zeros((features.shape[1], _DIMENSIONS), np.float32)
    outputs = random.normal(0, 0.1, (attributes.shape[1], _DIMENSIONS)).astype(np.float32)
    shares = (1 / np.diff(allowed.indptr)) @ allowed.sign() + 0.5
    biases = np.log(shares / shares.sum()).astype(np.float32)
    squares = [np.full_like(each, 1e-2) for each in (inputs, outputs, biases)]
    for batch in blocks(features.shape[0], _BATCH) * _EPOCHS:
        context, right = features[batch], allowed[batch].tocoo()
        hidden, labels = context @ inputs, attributes @ outputs
        errors = _softmax(hidden @ labels.T + biases)
        posterior = errors[right.coords] + 1e-12
        errors[right.coords] -= posterior / sums(right.row, posterior)[right.row]
        used = np.unique(context.indices)
        gradients = (
            (used, context[:, used].T @ (errors @ labels)),
            (np.arange(len(outputs)), attributes.T @ (errors.T @ hidden)),
            (np.arange(len(biases)), errors.sum(axis=0)),
        )
        for weights, square, (rows, gradient) in zip(
            (inputs, outputs, biases), squares, gradients, strict=True
        ):
            square[rows] += gradient**2
            weights[rows] -= _LEARNING_RATE * gradient / np.sqrt(square[rows])
    return _Weights(inputs, attributes @ outputs, biases)


def _by_word(
    cells: Indices,
    opening: Mask,
    features: sparse.csr_array,
    weights: _Weights,
    labels: list[str],
    corpus: Corpus,
) -> Contexts:
    seen, words, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    means = _indicator(words, np.arange(len(words)), len(seen), len(words))
    vectors = ((means @ (features @ weights.features)) / sizes[:, None]).astype(np.float16)
    prior = _softmax(weights.biases[None])[0]
    normalisers = [
        np.log(np.exp(vectors[block].astype(np.float32) @ weights.labels.T) @ prior)
        for block in blocks(len(seen), _BATCH)
    ]
    rows = np.full(corpus.counts.size, len(seen), np.int32)
    rows[seen] = np.arange(len(seen))
    return Contexts(
        rows=rows.reshape(corpus.counts.shape),
        sizes=np.append(sizes, 0).astype(np.int8),
        inside=np.append(sums(words, ~opening), 0).astype(np.int8),
        vectors=np.pad(vectors, [(0, 1), (0, 0)]),
        normalisers=np.append(np.concatenate(normalisers), np.float32(0)),
        labels=labels,
        label_vectors=weights.labels,
    )


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _indicator(rows: Indices, columns: Indices, *shape: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()
