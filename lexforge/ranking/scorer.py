"""Choosing one row of a list, or none: a small network, whose errors boosted trees correct."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from lexforge.learning.arrays import Counts, Floats, Mask, Ragged, Scores

if TYPE_CHECKING:
    from lightgbm import Booster

_ODDS_OF_SOME_ROW = 10.0  # against none, before the trees have their say
_HOPELESS = -3.5  # log odds; half of the rows are below, and not worth the trees' time
_FEWEST_SOLVED = 300
_HIDDEN_UNITS = 96
_EPOCHS = 5
_NETWORK_WEIGHT = 0.55  # against the prior, which carries over better to words unlike the lexicon's
_TREE_SETTINGS = {
    "learning_rate": 0.1,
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
class Perceptron:
    """The weights of scikit-learn's `MLPClassifier`, with the scaling of its input taken in."""

    hidden: Floats
    hidden_biases: Floats
    output: Floats
    output_bias: float

    @classmethod
    def fitted(cls, features: Floats, right: Mask) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(features[:: len(features) // 100_000 + 1])
        network = MLPClassifier(
            (_HIDDEN_UNITS,),
            batch_size=512,
            learning_rate_init=0.003,
            max_iter=_EPOCHS,
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(scaler.transform(features), right)
        (hidden, output), (biases, bias) = network.coefs_, network.intercepts_
        hidden = (hidden / scaler.scale_[:, None]).astype(np.float32)
        biases = (biases - scaler.mean_ @ hidden).astype(np.float32)
        return cls(hidden, biases, output[:, 0], float(bias[0]))

    def scores(self, features: Floats) -> Scores:
        """The logarithm of each row's chance of being right."""
        odds = np.maximum(features @ self.hidden + self.hidden_biases, 0) @ self.output
        return np.asarray(-np.logaddexp(0, -odds - self.output_bias))


@dataclass(frozen=True)
class Scorer:
    """With too little to learn from, it has neither part, and the prior stands."""

    network: Perceptron | None = None
    trees: str = ""  # LightGBM's text
    # Trees are slow to learn what moves all rows of a list alike: the odds that some row is right.
    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fitted(cls, examples: Sequence[Labelled], trees: int) -> Self:
        """The trees minimise the softmax loss, so that scores are log odds."""
        lists = Ragged(np.concatenate([each.choices.lengths for each in examples]))
        right = np.concatenate([each.right for each in examples])
        if len(np.unique(lists.rows[right])) < _FEWEST_SOLVED or right.all():
            return cls()
        import lightgbm
        from sklearn.linear_model import LogisticRegression

        features = np.concatenate([each.choices.features for each in examples])
        first = cls(Perceptron.fitted(features, right))
        start = np.concatenate([first._start(each.choices) for each in examples])
        hopeful, scores = start > _HOPELESS, start.copy()

        def gradient(latest: Scores, _: object) -> tuple[Floats, Floats]:
            scores[hopeful] = latest
            chances = _chances(lists, scores)
            # Several right rows share the target as they now share the probability.
            wanted = chances * right / (lists.reduce(np.add, chances * right) + 1e-30)
            return (chances - wanted)[hopeful], (chances * (1 - chances))[hopeful]

        names = examples[0].choices.names
        data = lightgbm.Dataset(features[hopeful], init_score=start[hopeful], feature_name=names)
        booster = lightgbm.train(_TREE_SETTINGS | {"objective": gradient}, data, trees)
        scorer = cls(first.network, booster.model_to_string())
        firsts = lists.positions == 0
        odds = _log_odds(lists, scores)[firsts]
        solved = lists.reduce(np.add, right * 1.0)[firsts] > 0
        if solved.all():
            return scorer
        line = LogisticRegression().fit(odds[:, None], solved)
        return replace(scorer, slope=float(line.coef_[0, 0]), intercept=float(line.intercept_[0]))

    def chances(self, choices: Choices) -> Floats:
        """For each row. What a list's do not sum to is the chance that none is right."""
        scores = self._start(choices)
        if self.trees and len(scores):
            rows = scores > _HOPELESS
            scores[rows] += self._booster.predict(
                choices.features[rows], raw_score=True, num_threads=1
            )
        lists = Ragged(choices.lengths)
        odds = _log_odds(lists, scores)
        return _chances(lists, scores - odds + self.slope * odds + self.intercept)

    def _start(self, choices: Choices) -> Scores:
        """Each row's log odds against "none", before the trees correct them."""
        scores = choices.prior
        if self.network:
            scores = scores + _NETWORK_WEIGHT * (self.network.scores(choices.features) - scores)
        shares = Ragged(choices.lengths).softmax(scores)
        return np.asarray(np.log(shares * _ODDS_OF_SOME_ROW + 1e-9))

    @cached_property
    def _booster(self) -> "Booster":
        from lightgbm import Booster

        return Booster(model_str=self.trees)


def _log_odds(lists: Ragged, scores: Scores) -> Scores:
    """For each row, that some row of its list is right."""
    return np.asarray(np.log(lists.reduce(np.add, np.exp(scores.clip(-50, 50), dtype=np.float64))))


def _chances(lists: Ragged, scores: Scores) -> Floats:
    odds = np.exp(scores.clip(-50, 50), dtype=np.float64)
    return np.asarray(odds / (1 + lists.reduce(np.add, odds)))
