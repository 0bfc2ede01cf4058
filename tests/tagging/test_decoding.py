"""The lattice and the spanning tree, against brute force."""

from itertools import product

import numpy as np
import pytest

from lexforge.learning.arrays import Ragged
from lexforge.learning.batches import batches
from lexforge.tagging.lattice import best_path, gradients
from lexforge.tagging.trees import best_tree


@pytest.mark.parametrize("seed", range(8))
def test_the_lattice_agrees_with_trying_every_path(seed):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 5, 4)
    tokens = lengths.sum()
    unary, pairs = random.normal(size=(tokens, 3)), random.normal(size=(tokens, 3, 3))
    gold = random.integers(0, 3, tokens)
    best, by_unary, by_pairs = [], np.zeros_like(unary), np.zeros_like(pairs)
    for start, length in zip(Ragged(lengths).starts, lengths, strict=True):
        at = np.arange(start, start + length)
        paths = np.array(list(product(range(3), repeat=length)))
        scores = unary[at, paths].sum(1) + pairs[at[1:], paths[:, :-1], paths[:, 1:]].sum(1)
        best += paths[scores.argmax()].tolist()
        shares = np.exp(scores) / np.exp(scores).sum()
        for path, share in [*zip(paths, shares, strict=True), (gold[at], -1)]:
            by_unary[at, path] += share
            by_pairs[at[1:], path[:-1], path[1:]] += share
    assert best_path(unary, pairs, lengths).tolist() == best
    found = gradients(unary, pairs, lengths, gold)
    np.testing.assert_allclose(found[0], by_unary, atol=1e-6)
    np.testing.assert_allclose(found[1], by_pairs, atol=1e-6)


def is_tree(heads):
    nodes = range(1, len(heads) + 1)
    for _ in heads:
        nodes = [heads[node - 1] for node in nodes if node]
    return not any(nodes)


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("words", range(1, 6))
def test_the_best_tree_is_the_best_of_all_trees(words, single_root):
    choices = filter(is_tree, product(range(words + 1), repeat=words))
    trees = np.array([heads for heads in choices if heads.count(0) == 1 or not single_root])
    for scores in np.random.default_rng(words).normal(size=(60, words, words + 1)):
        best = trees[scores[np.arange(words), trees].sum(1).argmax()]
        assert best_tree(scores, single_root).tolist() == best.tolist()


def test_a_long_sentence_of_equal_scores_still_gets_a_tree():
    heads = best_tree(np.zeros((200, 201), np.float32), single_root=True).tolist()
    assert is_tree(heads)
    assert heads.count(0) == 1


@pytest.mark.parametrize("random", [None, np.random.default_rng(1)])
def test_batches_hold_each_sentence_once_within_their_size(random):
    lengths = np.random.default_rng(2).integers(1, 80, 300)
    groups = list(batches(lengths, 60, random))
    assert sorted(np.concatenate(groups)) == list(range(300))
    assert all(len(group) == 1 or len(group) * lengths[group].max() <= 60 for group in groups)
