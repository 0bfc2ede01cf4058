import numpy as np
import pytest

from lexforge.ranking.adaptation import Adaptation, Weights
from lexforge.ranking.scorer import Choices


def test_the_weights_of_names_choose_among_names_and_not_against_a_common_word():
    names = Weights(1, {"person": np.log(3)})
    case, person = [0, 1, 1], [0, 0, 1]
    choices = Choices(np.array([3]), np.zeros(3), np.array([case, person]).T, ["case", "person"])
    adapted = Adaptation(Weights(1, {}), names, names).applied(
        np.array([0.7, 0.1, 0.1]), choices, np.ones(3, int)
    )
    assert adapted == pytest.approx([0.7, 0.05, 0.15])
