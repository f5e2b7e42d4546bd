"""Base rows that hold a model where it is while it learns new labels."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from chatref.engine.calibration import log_softmax
from chatref.engine.labels import OUTPUTS
from chatref.engine.scout import Floats
from chatref.training.rows import Row


def replayed(
    rows: Sequence[Row], count: float, teacher: Callable[[Sequence[str]], Floats], rng: random.Random
) -> list[Row]:
    """A sample of the rows, each labelled with the logits that the base model gives it.

    Their own labels are noisy, and a short run on them moves the model at random. Its own answers pull only
    when it starts to drift.
    """
    chosen = rng.sample(rows, min(round(count), len(rows)))
    if not chosen:
        return []
    shares = np.exp(log_softmax(teacher([row.text for row in chosen])[:, :OUTPUTS])).tolist()
    return [
        replace(row, votes={frozenset({output}): share for output, share in enumerate(answer)})
        for row, answer in zip(chosen, shares, strict=True)
    ]
