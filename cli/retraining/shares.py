"""Caps on how much of what is learnt comes from one guild or one moderator."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from chatref.bot.settings import RetrainingSettings
from chatref.bot.store.labels import ConfirmedLabel


def cap(labels: Sequence[ConfirmedLabel], settings: RetrainingSettings) -> list[ConfirmedLabel]:
    """Oldest first, in and out. Those over a cap keep their newest labels."""
    kept, floor = list(labels), settings.uncapped_labels
    while True:  # Either cut raises the shares that the other looks at.
        before = len(kept)
        kept = _cut(kept, [label.moderator_id for label in kept], settings.moderator_share, floor)
        kept = _cut(kept, [label.guild_id for label in kept], settings.guild_share, floor)
        if len(kept) == before:
            return kept


def _cut(labels: list[ConfirmedLabel], givers: list[int], share: float, floor: int) -> list[ConfirmedLabel]:
    left = Counter(givers)
    counts = list(left.values())
    if not counts:
        return labels
    share = max(share, 1 / len(counts))  # One of two cannot have less than half.

    def too_many(limit: int) -> bool:
        return limit > share * sum(min(count, limit) for count in counts) + 1e-9

    limit = max(bisect_left(range(max(counts) + 1), True, key=too_many) - 1, floor)
    kept = []
    for label, giver in zip(labels, givers, strict=True):
        if left[giver] <= limit:
            kept.append(label)
        left[giver] -= 1
    return kept
