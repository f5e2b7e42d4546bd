"""Rows' labels as arrays, and the log loss that the scout and the calibration minimise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chatref.engine.calibration import Probabilities, log_softmax
from chatref.engine.labels import LABELS, OUTPUTS, Label
from chatref.training.rows import ANY_SEVERE, NOT_SEVERE, Allowed, Row

# A partial label says nothing of the choice among the classes that it allows, so that choice would drift.
# This share of such a row's target goes to the class that nearly all of its source's rows really have.
_LEANING = 0.25
_USUAL: dict[tuple[str, Allowed], Allowed] = {
    ("hate", ANY_SEVERE): frozenset({LABELS.index(Label.HATE)}),
    ("calm", NOT_SEVERE): frozenset({LABELS.index(Label.NON_TOXIC)}),
}


class Targets(NamedTuple):
    """One entry for each set of classes that a row votes for."""

    owners: NDArray[np.int64]
    allowed: NDArray[np.bool_]
    weights: NDArray[np.float32]

    def log_loss(self, logits: NDArray[np.floating]) -> tuple[float, Probabilities]:
        """The loss, and its gradient with respect to the logits."""
        shares = np.exp(log_softmax(logits))[self.owners] + 1e-12
        inside = shares * self.allowed
        total = inside.sum(1, keepdims=True)
        gradient = np.zeros(logits.shape)
        np.add.at(gradient, self.owners, (shares - inside / total) * self.weights[:, None])
        return float(-(self.weights * np.log(total[:, 0])).sum()), gradient


def targets(rows: Sequence[Row]) -> Targets:
    owners, masks, weights = [], [], []
    for index, row in enumerate(rows):
        for allowed, share in row.targets.items():
            usual = _USUAL.get((row.group, allowed))
            for target, part in ((allowed, 1 - _LEANING), (usual, _LEANING)) if usual else ((allowed, 1.0),):
                owners.append(index)
                masks.append([output in target for output in range(OUTPUTS)])
                weights.append(row.weight * share * part)
    return Targets(np.array(owners, np.int64), np.array(masks), np.array(weights, np.float32))
