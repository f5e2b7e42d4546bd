"""What turns the models' raw outputs into probabilities, and probabilities into certainty."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from chatref.engine.documents import Strict
from chatref.engine.labels import OUTPUTS, Label
from chatref.engine.request import Sensitivity
from chatref.engine.verdict import Profile

Probabilities = NDArray[np.float64]
# Whose outputs are pooled: the scout's; with the first member's, for English or for other text; or all three.
Route = Literal["scout", "first", "foreign", "both"]

_SENSITIVITY = {"low": 1.4, "normal": 1.0, "high": 0.6}
NEVER = 2.0  # A threshold that no probability reaches.


def log_softmax(logits: NDArray[np.floating]) -> Probabilities:
    shifted = logits.astype(np.float64) - logits.max(-1, keepdims=True)
    result: Probabilities = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return result


class Pool(Strict):
    """A weighted sum of log-probabilities. The weights also undo focal loss's under-confidence."""

    weights: tuple[float, ...]
    bias: tuple[float, ...] = Field(default=(0.0,) * OUTPUTS, min_length=OUTPUTS, max_length=OUTPUTS)

    def __call__(self, logits: Sequence[NDArray[np.floating]]) -> Probabilities:
        pooled = np.array(self.bias) + sum(w * row for w, row in zip(self.weights, logits, strict=True))
        return np.exp(log_softmax(pooled))


class Thresholds(Strict):
    review: float = 0.5  # On the summed probability of the severe classes.
    delete: float = NEVER  # On the same sum.
    sure: dict[Label, float] = {}  # noqa: RUF012  On one class's probability; absent if it never shows 90%.
    self_harm: float = 0.6

    def review_at(self, sensitivity: Sensitivity) -> float:
        return min(self.review * _SENSITIVITY[sensitivity], self.delete, 0.95)


class Calibration(Strict):
    pools: dict[Route, Pool] = {  # noqa: RUF012
        "scout": Pool(weights=(1,)),
        "first": Pool(weights=(0.3, 1)),
        "foreign": Pool(weights=(0.3, 1)),
        "both": Pool(weights=(0.2, 0.5, 0.7)),
    }
    thresholds: dict[Profile, Thresholds] = {"full": Thresholds(), "lite": Thresholds()}  # noqa: RUF012
    # Below this risk (severe or distress) the scout ends the search, and then the first member does.
    scout_exit: float = 0.01
    first_exit: float = 0.02
