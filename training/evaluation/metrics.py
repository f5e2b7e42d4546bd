"""Figures with 95% intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix

from chatref.engine.labels import LABELS
from chatref.training.evaluation.outcomes import Mask, Outcomes

Table = NDArray[np.int64]  # Confusion matrices in the last two axes: true class by predicted class.
Values = NDArray[np.float64]

_RESAMPLES = 2000


class Figure(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "no rows"
        digits = 4 if 0 < self.high < 0.03 else 3
        return f"{self.value:.{digits}f} ({self.low:.{digits}f}–{self.high:.{digits}f})"


def share(mask: Mask) -> Figure:
    """With Wilson's interval, which unlike a bootstrap says something when the count is zero."""
    if not len(mask):
        return Figure(np.nan, np.nan, np.nan)
    interval = binomtest(int(mask.sum()), len(mask)).proportion_ci(method="wilson")
    return Figure(float(mask.mean()), float(interval.low), float(interval.high))


def confusion(outcomes: Outcomes, predicted: NDArray[np.int64] | None = None) -> Table:
    """Over the rows that have one class."""
    known = outcomes.where(lambda row: row.label)
    truth = [LABELS.index(row.label) for row in outcomes.rows if row.label]
    guesses = (outcomes.predicted if predicted is None else predicted)[known]
    return np.asarray(confusion_matrix(truth, guesses, labels=range(len(LABELS))))


def bootstrap(table: Table, measure: Callable[[Table], Values]) -> Figure:
    """Resampling the rows is the same as drawing the table's cells from a multinomial."""
    draws = np.random.default_rng(0).multinomial(table.sum(), table.ravel() / table.sum(), _RESAMPLES)
    low, high = np.percentile(measure(draws.reshape(-1, *table.shape)), (2.5, 97.5))
    return Figure(float(measure(table)), float(low), float(high))


def _hits(table: Table) -> Table:
    return np.diagonal(table, axis1=-2, axis2=-1)


def precision(table: Table) -> Values:
    return np.asarray(_hits(table) / np.maximum(table.sum(-2), 1))


def recall(table: Table) -> Values:
    return np.asarray(_hits(table) / np.maximum(table.sum(-1), 1))


def f1(table: Table) -> Values:
    return np.asarray(2 * _hits(table) / np.maximum(table.sum(-1) + table.sum(-2), 1))


def accuracy(table: Table) -> Values:
    return np.asarray(_hits(table).sum(-1) / table.sum((-2, -1)))


def macro_f1(table: Table) -> Values:
    return np.asarray(f1(table).mean(-1))


def larger_classes_f1(table: Table) -> Values:
    """Without Threats and Extremism, whose few GameTox rows move macro F1 by points each."""
    return np.asarray(f1(table)[..., :4].mean(-1))
