"""Base rows that keep a model from forgetting while it learns new labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from chatref.engine.calibration import log_softmax
from chatref.engine.labels import MILD, OUTPUTS
from chatref.engine.scout import FOREIGN, Floats, Scout
from chatref.engine.words import words_of
from chatref.training.rows import DISTRESS, Row

Teacher = Callable[[Sequence[str]], Floats]

_MOST_WORDS = 36  # Longer rows cost more to train on than they hold.
_SEVERE_SHARE = 0.35
_BORDERLINE_SHARE = 0.45  # The rest are drawn evenly.


class Replay:
    """Dismissals lower the scores of all that resembles them, base abuse too. Severe rows push back, and
    borderline rows, which are the first to change sides, hold the line where it was.
    """

    def __init__(self, rows: Sequence[Row], scout: Scout, seed: int) -> None:
        self._rows = [row for row in rows if row.text and row.text.count(" ") < _MOST_WORDS]
        self._rng = np.random.default_rng(seed)
        logits = scout.logits([words_of(row.text) for row in self._rows])
        self._foreign = logits[:, FOREIGN] > 0
        risk = np.exp(log_softmax(logits[:, :OUTPUTS]))[:, len(MILD) :].sum(1)
        self._doubt = risk * (1 - risk) + 0.01
        # Threats and self-harm are few, and must not be lost among the hate.
        kinds = Counter((row.source, row.allowed) for row in self._rows)
        self._rarity = [
            kinds[row.source, row.allowed] ** -0.5 if row.severe or row.allowed == DISTRESS else 0
            for row in self._rows
        ]

    def draw(self, count: float, teacher: Teacher, *, english: bool = False) -> list[Row]:
        def sample(share: float, odds: ArrayLike) -> list[Row]:
            kept = np.asarray(odds, float) * ~(self._foreign & english)
            size = min(round(count * share), int(np.count_nonzero(kept)))
            chosen = self._rng.choice(len(kept), size, replace=False, p=kept / kept.sum()) if size else ()
            return [self._rows[at] for at in chosen]

        held = sample(_BORDERLINE_SHARE, self._doubt) + sample(1 - _SEVERE_SHARE - _BORDERLINE_SHARE, 1)
        return sample(_SEVERE_SHARE, self._rarity) + answered(held, teacher)


def answered(rows: Sequence[Row], teacher: Teacher) -> list[Row]:
    """The rows, each labelled with what the base model says of it.

    Their own labels are noisy, and a short run on them moves the model at random. Its own answers pull only
    when it starts to drift.
    """
    if not rows:
        return []
    shares = np.exp(log_softmax(teacher([row.text for row in rows])[:, :OUTPUTS])).tolist()
    return [
        replace(row, votes={frozenset({output}): share for output, share in enumerate(answer)})
        for row, answer in zip(rows, shares, strict=True)
    ]
