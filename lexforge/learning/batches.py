"""Batches of sequences of like length, so that little work goes into padding."""

import numpy as np

from lexforge.learning.arrays import Counts, Indices

FEWEST_BATCHES = 12


def batches(lengths: Counts, size: int, random: np.random.Generator | None = None) -> list[Indices]:
    """Groups of up to `size` items, padding included. `random` varies who goes with whom."""
    order = np.argsort(lengths * (random.uniform(1, 1.2, len(lengths)) if random else 1))
    groups: list[list[int]] = [[]]
    longest = 0
    for sequence, length in zip(order.tolist(), lengths[order].tolist(), strict=True):
        longest = max(longest, length)
        if groups[-1] and longest * (len(groups[-1]) + 1) > size:
            groups.append([])
        groups[-1].append(sequence)
    return [np.array(group) for group in groups if group]


def training_batches(lengths: Counts, size: int, random: np.random.Generator) -> list[Indices]:
    """Shuffled. A small training set gets smaller ones, or a pass would be only a few steps."""
    groups = batches(lengths, min(size, lengths.sum() // FEWEST_BATCHES + 1), random)
    random.shuffle(groups)
    return groups
