"""Focal loss on partial and soft labels."""

from collections.abc import Sequence

import torch

from chatref.training.rows import Row
from chatref.training.targets import targets


def focal_loss(logits: torch.Tensor, rows: Sequence[Row], gamma: float) -> torch.Tensor:
    """The weighted sum over the rows, each taken on the summed probability of the classes that it allows."""
    owners, allowed, weights = (torch.from_numpy(array).to(logits.device) for array in targets(rows))
    log_p = logits.float().log_softmax(-1)[owners].masked_fill(~allowed, -torch.inf).logsumexp(-1)
    focus = (1 - log_p.exp()).clamp(min=1e-6) ** gamma
    return -(weights * focus * log_p).sum()
