"""Boosted trees that choose one row of a list, or none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Mask, Ragged, Scores

if TYPE_CHECKING:
    from lightgbm import Booster

_ODDS_OF_SOME_ROW = 10.0  # against none, before anything is learnt
_FEWEST_SOLVED = 300
_SETTINGS = {
    "learning_rate": 0.12,
    "num_leaves": 48,
    "min_sum_hessian_in_leaf": 5,
    "lambda_l2": 10,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "force_col_wise": True,
    "deterministic": True,
    # Threads wait for each other by spinning, which takes minutes when the cores are busy.
    "num_threads": 1,
    "verbosity": -1,
}


class Choices(NamedTuple):
    """Lists of rows, end to end. At most one row of a list is to be chosen."""

    lengths: Counts
    prior: Scores  # log probabilities within each list
    features: Floats  # [row, feature]
    names: list[str]

    def feature(self, name: str) -> Floats:
        return self.features[:, self.names.index(name)]


class Labelled(NamedTuple):
    choices: Choices
    right: Mask  # a list may have several right rows, or none


@dataclass(frozen=True)
class Scorer:
    trees: str = ""  # LightGBM's text. With none, the prior stands.

    @classmethod
    def fitted(cls, examples: Sequence[Labelled], rounds: int) -> Self:
        """Minimise the softmax loss, so that scores are probabilities with no calibration."""
        lists = Ragged(np.concatenate([each.choices.lengths for each in examples]))
        right = np.concatenate([each.right for each in examples])
        if len(np.unique(lists.rows[right])) < _FEWEST_SOLVED:
            return cls()
        import lightgbm

        def gradient(scores: Scores, _: object) -> tuple[Floats, Floats]:
            chances = _chances(lists, scores)
            wanted = chances * right / (lists.reduce(np.add, chances * right) + 1e-30)
            return chances - wanted, chances * (1 - chances)

        start = np.concatenate([each.choices.prior for each in examples]) + np.log(
            _ODDS_OF_SOME_ROW
        )
        features = [each.choices.features for each in examples if len(each.right)]
        data = lightgbm.Dataset(
            features, right, init_score=start, feature_name=examples[0].choices.names
        )
        return cls(
            lightgbm.train(_SETTINGS | {"objective": gradient}, data, rounds).model_to_string()
        )

    def chances(self, choices: Choices) -> Floats:
        """For each row. What a list's do not sum to is the chance that none is right."""
        scores = choices.prior + np.log(_ODDS_OF_SOME_ROW)
        if self.trees and len(scores):
            scores = scores + self._booster.predict(choices.features, raw_score=True, num_threads=1)
        return _chances(Ragged(choices.lengths), scores)

    @cached_property
    def _booster(self) -> "Booster":
        from lightgbm import Booster

        return Booster(model_str=self.trees)


def _chances(lists: Ragged, scores: Scores) -> Floats:
    odds = np.exp(scores.clip(-50, 50), dtype=np.float64)
    return np.asarray(odds / (1 + lists.reduce(np.add, odds)))
