"""A linear model on hashed word and character n-grams. NumPy only."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from chatref.engine.labels import OUTPUTS

Floats = NDArray[np.float32]

FOREIGN = OUTPUTS  # One more column: the log-odds that the text is not English.
_LONGEST_WORD = 24


def word_features(word: str, size: int) -> tuple[list[int], list[float]]:
    """Buckets and their values. The word weighs as much as all its character n-grams together."""
    marked = f"<{word[:_LONGEST_WORD]}>"
    grams = [marked[at : at + n] for n in (2, 3, 4, 5) for at in range(len(marked) - n + 1)]
    buckets = [crc32(feature.encode()) % size for feature in (" " + word, *grams)]
    return buckets, [0.7, *[len(grams) ** -0.5] * len(grams)]


def pair_features(words: Sequence[str], size: int) -> list[int]:
    return [crc32(f"{left} {right}".encode()) % size for left, right in pairwise(("^", *words, "$"))]


PAIR_VALUE = 0.6


def length_scale(words: int) -> float:
    """Gentler than an average, so that one abusive word is not drowned in a long message."""
    return float((words + 1) ** -0.35)


class Scout:
    def __init__(self, weights: NDArray[np.floating], bias: NDArray[np.floating]) -> None:
        self._weights = weights.astype(np.float32)
        self._bias = bias.astype(np.float32)
        self._word = lru_cache(maxsize=30_000)(self._weigh)

    @classmethod
    def load(cls, path: Path) -> "Scout":
        tensors = load_file(path)
        return cls(tensors["weights"], tensors["bias"])

    def logits(self, texts: Sequence[Sequence[str]]) -> Floats:
        """A row for each list of words: the outputs, then FOREIGN."""
        if not texts:
            return np.zeros((0, len(self._bias)), np.float32)
        size = len(self._weights)
        sizes = np.array([len(words) + 1 for words in texts])
        pairs = (
            self._weights[[bucket for words in texts for bucket in pair_features(words, size)]] * PAIR_VALUE
        )
        # A text has one pair more than it has words.
        nothing = np.zeros_like(self._bias)
        singles = np.array([row for words in texts for row in (*map(self._word, words), nothing)])
        sums = np.add.reduceat(pairs + singles, np.cumsum(sizes) - sizes)
        scales = np.array([length_scale(len(words)) for words in texts], np.float32)
        logits: Floats = sums * scales[:, None] + self._bias
        return logits

    def leanings(self, words: Sequence[str], output: int) -> list[float]:
        """How far each word, taken alone, leans to this output and away from non_toxic."""
        return [float(row[output] - row[0]) for row in map(self._word, words)]

    def _weigh(self, word: str) -> Floats:
        buckets, values = word_features(word, len(self._weights))
        row: Floats = np.array(values, np.float32) @ self._weights[buckets]
        return row
