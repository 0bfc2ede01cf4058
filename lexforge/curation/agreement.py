"""Krippendorff's alpha for nominal labels, with a bootstrap interval."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The labels that coders gave to one item, in any order. None is a missing label.
Unit = Iterable[Hashable | None]

RESAMPLES = 1000


class Agreement(NamedTuple):
    alpha: float
    low: float  # of the 95% interval
    high: float
    units: int  # those with two labels or more; the others say nothing about agreement


def nominal_alpha(units: Iterable[Unit], *, seed: int = 0) -> Agreement | None:
    """Alpha over independent units. None if no unit has two labels, or all labels are equal."""
    return clustered_alpha(([unit] for unit in units), seed=seed)


def clustered_alpha(clusters: Iterable[Iterable[Unit]], *, seed: int = 0) -> Agreement | None:
    """Alpha over units that come in dependent groups, such as the letter gaps of a word.

    The interval resamples whole groups.
    """
    from scipy.sparse import dok_array

    # Alpha needs only two sums, so a cluster is its disagreement and its count of each label.
    columns: defaultdict[Hashable, int] = defaultdict(lambda: len(columns))
    kinds: Counter[tuple[float, frozenset[tuple[int, int]]]] = Counter()
    units = 0
    for cluster in clusters:
        disagreement, totals = 0.0, Counter[int]()
        for unit in cluster:
            labels = [label for label in unit if label is not None]
            if (size := len(labels)) > 1:
                counts = Counter(columns[label] for label in labels)
                disagreement += (size**2 - sum(n**2 for n in counts.values())) / (size - 1)
                totals += counts
                units += 1
        if totals:
            kinds[disagreement, frozenset(totals.items())] += 1
    if len(columns) < 2:
        return None

    disagreements = np.array([disagreement for disagreement, _ in kinds])
    table = dok_array((len(columns), len(kinds)))
    for position, (_, label_counts) in enumerate(kinds):
        for column, count in label_counts:
            table[column, position] = count
    labels_by_kind = table.tocsr()

    def alpha(weights: NDArray[np.int64]) -> float:
        margins = labels_by_kind @ weights
        expected = margins.sum() ** 2 - margins @ margins
        observed = (margins.sum() - 1) * (disagreements @ weights)
        return float(1 - observed / expected) if expected else np.nan

    seen = np.array(list(kinds.values()))
    random = np.random.default_rng(seed)
    samples = [alpha(random.multinomial(seen.sum(), seen / seen.sum())) for _ in range(RESAMPLES)]
    low, high = np.nanpercentile(samples, [2.5, 97.5])
    return Agreement(alpha(seen), float(low), float(high), units)
