"""The best dependency tree of a sentence: Chu and Liu's, and Edmonds's, spanning arborescence."""

import numpy as np

from lexforge.learning.arrays import Indices, Scores


def best_tree(scores: Scores, single_root: bool) -> Indices:
    """The head of each word. `scores[word, head]` has a first column for the root, head 0."""
    greedy: Indices = scores.argmax(axis=1)
    heads = [0, *greedy.tolist()]  # the root is its own head, so one word under it makes two 0s
    if not _cycle_in(heads) and (heads.count(0) == 2 or not single_root):
        return greedy
    arcs = np.vstack([np.zeros(len(heads)), scores])
    if single_root:
        # A second arc from the root now costs more than any choice of arcs can gain.
        arcs[:, 0] -= len(arcs) * np.ptp(arcs) + 1
    np.fill_diagonal(arcs, -np.inf)
    return _arborescence(arcs)[1:]


def _arborescence(arcs: Scores) -> Indices:
    """Contract each cycle into a last node until none is left, then undo the contractions."""
    contractions = []
    while cycle := _cycle_in((heads := arcs.argmax(axis=1)).tolist()):
        inside = np.array(cycle)
        outside = np.delete(np.arange(len(arcs)), inside)
        rows = arcs[outside]
        gains = arcs[inside][:, outside] - arcs[inside, heads[inside]][:, None]
        exits = rows[:, inside]
        contractions.append((heads, outside, inside[gains.argmax(0)], inside[exits.argmax(1)]))
        arcs = np.full((len(outside) + 1, len(outside) + 1), -np.inf)
        arcs[:-1, :-1], arcs[:-1, -1], arcs[-1, :-1] = rows[:, outside], exits.max(1), gains.max(0)
    for wider, outside, entries, governors in reversed(contractions):
        others, entry = heads[:-1], heads[-1]
        leaves_cycle = others == len(outside)
        wider[outside] = np.where(leaves_cycle, governors, outside.take(others, mode="clip"))
        wider[entries[entry]] = outside[entry]
        heads = wider
    return np.asarray(heads)


def _cycle_in(heads: list[int]) -> list[int]:
    """The nodes of some cycle, if there is one. Node 0 is the root, and its head is ignored."""
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        node = start
        while node and not reached_from[node]:
            reached_from[node] = start
            node = heads[node]
        if node and reached_from[node] == start:
            cycle = [node]
            while heads[cycle[-1]] != node:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []
