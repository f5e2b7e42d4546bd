"""Batches of similar length, so that little time goes on padding."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

MAX_TOKENS = 256  # More than a window of any script needs.


def by_length(order: Iterable[int], lengths: Sequence[int], rows: int, tokens: int) -> Iterator[list[int]]:
    """Cut the indices, sorted by length, into batches of at most `rows` rows and `tokens` padded tokens."""
    batch: list[int] = []
    for index in sorted(order, key=lengths.__getitem__):
        if batch and (len(batch) == rows or (len(batch) + 1) * lengths[index] > tokens):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(sequences: Sequence[Sequence[int]], pad_id: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Token ids and their attention mask."""
    ids = np.full((len(sequences), max(map(len, sequences))), pad_id, dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, sequence in enumerate(sequences):
        ids[row, : len(sequence)] = sequence
        mask[row, : len(sequence)] = 1
    return ids, mask
