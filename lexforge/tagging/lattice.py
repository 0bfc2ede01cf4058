"""Viterbi and forward-backward over many sentences at once, a word position at a time.

Sentences lie end to end. `unary[n, k]` scores hypothesis k of token n, and `pairs[n, j, k]` scores
it after hypothesis j of the token before. `pairs` is ignored at the start of a sentence.
"""

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Indices, Ragged, Scores


def best_path(unary: Scores, pairs: Scores, lengths: Counts) -> Indices:
    """The hypothesis of each token on its sentence's best path."""
    later_steps = _steps(lengths)[1:]
    best = unary.copy()
    for tokens in later_steps:
        moves = best[tokens - 1, :, None] + pairs[tokens]
        # numpy is slow to reduce any axis but the first when the axes are this short.
        best[tokens] += np.ascontiguousarray(moves.swapaxes(0, 1)).max(axis=0)
    path: Indices = best.argmax(axis=1)
    for tokens in reversed(later_steps):
        path[tokens - 1] = (best[tokens - 1] + pairs[tokens, :, path[tokens]]).argmax(axis=1)
    return path


def gradients(
    unary: Scores, pairs: Scores, lengths: Counts, gold: Indices
) -> tuple[Floats, Floats]:
    """The derivatives of the gold path's negative log probability by `unary` and by `pairs`."""
    steps = _steps(lengths)
    emission = np.exp(unary - unary.max(axis=1, keepdims=True), dtype=np.float64)
    moves = np.exp(pairs, dtype=np.float64) * emission[:, None, :]
    forward = _normalised(emission)
    for tokens in steps[1:]:
        forward[tokens] = _normalised((forward[tokens - 1, None, :] @ moves[tokens])[:, 0])
    backward = np.ones_like(forward)
    for tokens in reversed(steps[1:]):
        backward[tokens - 1] = _normalised((moves[tokens] @ backward[tokens, :, None])[..., 0])

    by_unary = _normalised(forward * backward)
    by_pairs = np.roll(forward, 1, axis=0)[:, :, None] * moves * backward[:, None, :]
    by_pairs /= by_pairs.sum(axis=(1, 2), keepdims=True)
    every = np.arange(len(gold))
    by_unary[every, gold] -= 1
    by_pairs[every, np.roll(gold, 1), gold] -= 1
    by_pairs[steps[0]] = 0
    return by_unary.astype(np.float32), by_pairs.astype(np.float32)


def _steps(lengths: Counts) -> list[Indices]:
    """The first tokens of all sentences, then the second tokens, and so on."""
    positions = Ragged(lengths).positions
    return np.split(np.argsort(positions, kind="stable"), np.bincount(positions).cumsum()[:-1])


def _normalised(rows: Floats) -> Floats:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
