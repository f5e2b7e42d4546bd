"""What turns the models' raw outputs into probabilities, and probabilities into certainty."""

from collections.abc import Sequence
from typing import Annotated, Literal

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

PerOutput = Annotated[tuple[float, ...], Field(min_length=OUTPUTS, max_length=OUTPUTS)]

_SENSITIVITY = {"low": 1.4, "normal": 1.0, "high": 0.6}
NEVER = 2.0  # A threshold that no probability reaches.


def log_softmax(logits: NDArray[np.floating]) -> Probabilities:
    shifted = logits.astype(np.float64) - logits.max(-1, keepdims=True)
    result: Probabilities = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return result


def brevity(text: str) -> float:
    """From 1 for one word, towards 0 for a long sentence."""
    return float(0.85 ** text.count(" "))


class Pool(Strict):
    """A weighted sum of log-probabilities. The weights also undo focal loss's under-confidence."""

    weights: tuple[float, ...]
    bias: PerOutput = (0.0,) * OUTPUTS
    brief_bias: PerOutput = (
        0.0,
    ) * OUTPUTS  # Two-word callouts and whole sentences have different base rates.

    def __call__(
        self, logits: Sequence[NDArray[np.floating]], brief: float | NDArray[np.float64]
    ) -> Probabilities:
        pooled = np.multiply.outer(brief, self.brief_bias) + self.bias
        pooled += sum(weight * row for weight, row in zip(self.weights, logits, strict=True))
        return np.exp(log_softmax(pooled))


class Thresholds(Strict):
    review: float = 0.5  # On the summed probability of the severe classes.
    delete: dict[Label, float] = {}  # noqa: RUF012  On the same sum, by the likeliest severe class.
    sure: dict[Label, float] = {}  # noqa: RUF012  On one class's probability; absent if it never shows 90%.
    self_harm: float = 0.6
    threat_factor: float = 1  # Multiplies `review` when the likeliest severe class is Threats.

    def review_at(self, sensitivity: Sensitivity, likeliest: Label | None = None) -> float:
        factor = self.threat_factor if likeliest is Label.THREAT else 1
        return min(self.review * factor * _SENSITIVITY[sensitivity], *self.delete.values(), 0.95)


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
