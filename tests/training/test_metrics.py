import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score

from chatref.training.evaluation import metrics


def test_figures_match_scikit_learn_and_lie_in_their_intervals():
    rng = np.random.default_rng(0)
    truth = rng.integers(6, size=400)
    guess = np.where(rng.random(400) < 0.7, truth, rng.integers(6, size=400))
    figure = metrics.bootstrap(confusion_matrix(truth, guess), metrics.macro_f1)
    assert figure.value == pytest.approx(f1_score(truth, guess, average="macro"))
    assert figure.value - 0.06 < figure.low < figure.value < figure.high < figure.value + 0.06


def test_a_count_of_zero_still_has_an_upper_bound():
    assert metrics.share(np.zeros(200, bool)).high == pytest.approx(0.0188, abs=1e-3)
