"""The BRAR slot tagger's inference, in NumPy. `chatref.training.tagger` writes the weights.

Tags: T toxic, C character, D game-specific, S game slang, P pronoun, O other.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from chatref.engine.errors import ChatrefError

Floats = NDArray[np.float32]

FILE_NAME = "tagger.safetensors"
TAGS = "OTCDSP"
# Stretched spellings, short typos, long typos and word lists are counted apart: they differ in reliability.
NEIGHBOUR_KINDS = 4
_LONGEST_STEM = 20
_RUN = re.compile(r"(.)\1+")
_LONG_RUN = re.compile(r"(.)\1{2,}")


def hash_of(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def spelling_of(word: str) -> str:
    """The word as CONDA spells it: in lower case and without apostrophes."""
    return word.lower().replace("'", "").replace("’", "")


def subwords(word: str, buckets: int) -> list[int]:
    """FastText's hashed character n-grams."""
    marked = ("<" + _LONG_RUN.sub(r"\1\1", word)[:_LONGEST_STEM] + ">").encode(errors="replace")
    return [
        crc32(marked[start : start + size]) % buckets
        for size in (2, 3, 4, 5)
        for start in range(len(marked) - size + 1)
    ]


def neighbour_keys(word: str) -> tuple[list[int], list[int]]:
    """The key that stretched spellings of a word share, and those that spellings one typo apart share."""
    stem = _RUN.sub(r"\1", word)[:_LONGEST_STEM]
    shorter = {stem[:cut] + stem[cut + 1 :] for cut in range(len(stem))} if len(stem) > 4 else set()
    return [hash_of("=" + stem)], [hash_of(form) for form in {stem, *shorter} if len(form) > 3]


def listing_key(word: str) -> int:
    return hash_of("@" + word)


@dataclass(frozen=True)
class Counts:
    """Counts by tag under sorted hashes, so that a model holds no words."""

    keys: NDArray[np.uint32]
    rows: NDArray[Any]

    def total(self, keys: Iterable[int]) -> Floats:
        if not len(self.keys):
            return np.zeros(len(TAGS), np.float32)
        wanted = np.fromiter(keys, np.uint32)
        places = self.keys.searchsorted(wanted) % len(self.keys)
        found: Floats = self.rows[places[self.keys[places] == wanted]].sum(0, dtype=np.float32)
        return found


def label_distribution(word: str, labels: Counts) -> Floats:
    """The paper's equation 1; all zeros for a word that training never saw."""
    counts = labels.total([hash_of(word)])
    return counts / max(float(counts.sum()), 1.0)


def neighbour_features(word: str, neighbours: Counts, own_tag: int | None = None) -> Floats:
    """By tag: how many known words are spelt nearly like this one, and how many word lists hold it.

    `own_tag` takes a known word out of its own neighbours, as if it had never been seen.
    """
    stretched, typos = neighbour_keys(word)
    counts = np.zeros((NEIGHBOUR_KINDS, len(TAGS)), np.float32)
    for kind, keys in ((0, stretched), (1 if len(word) < 6 else 2, typos)):
        counts[kind] = neighbours.total(keys)
        if own_tag is not None:
            counts[kind, own_tag] -= len(keys)
    counts[3] = neighbours.total([listing_key(word)])
    features: Floats = np.log1p(counts.clip(0)).ravel()
    return features


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = powers / powers.sum(-1, keepdims=True)
    return shares


class Tagger:
    """Subword embeddings, a BiLSTM, the attention residual, label forcing and a CRF."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        self._embeddings = tensors["embeddings"]
        self._labels = Counts(tensors["label_keys"], tensors["label_counts"])
        self._neighbours = Counts(tensors["neighbour_keys"], tensors["neighbour_counts"])
        self._ordinary = frozenset(tensors["ordinary_keys"].tolist())
        # The LSTM's tensors stack the forward and the backward direction on their first axis.
        self._input = tensors["lstm_input"]
        self._recurrent = tensors["lstm_recurrent"]
        self._lstm_bias = tensors["lstm_bias"]
        self._attention = tensors["attention"]
        self._alpha = tensors["alpha"]
        self._output = tensors["output"]
        self._output_bias = tensors["output_bias"]
        self._forcing = tensors["forcing"]
        self._margins = tensors["margins"]
        self._start = tensors["start"]
        self._transitions = tensors["transitions"]
        self._end = tensors["end"]
        self._encode = lru_cache(maxsize=4096)(self._encode_word)

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / FILE_NAME
        try:
            tagger = cls(load_file(path))
            tagger.tag(["shape", "check"])
        except FileNotFoundError as error:
            raise ChatrefError(f"{path}: no such file; `chatref train tagger` writes it") from error
        except (OSError, SafetensorError, KeyError, ValueError) as error:
            raise ChatrefError(f"{path}: not a slot tagger: {error}") from error
        return tagger

    def tag(self, words: Sequence[str], *, eager: bool = False) -> list[str]:
        """`eager` drops the recipe's margins: it finds more typos, and makes more false guesses."""
        return [TAGS[tag] for tag in self._decode(self.emissions(words, eager=eager))] if words else []

    def score(self, words: Sequence[str], *, eager: bool = False) -> list[tuple[str, float]]:
        """Each word's tag, with the softmax probability of that tag's emission score."""
        if not words:
            return []
        emissions = self.emissions(words, eager=eager)
        shares = _softmax(emissions)
        return [(TAGS[tag], float(shares[place, tag])) for place, tag in enumerate(self._decode(emissions))]

    def is_ordinary(self, word: str) -> bool:
        """Whether the word is common in everyday English, swearing aside.

        CONDA gives a word one tag wherever it stands: "am" and "mother" are heroes, "black" is toxic. A rule
        that acts on a T, C or D tag should ask this first.
        """
        return hash_of(spelling_of(word)) in self._ordinary

    def emissions(self, words: Sequence[str], *, eager: bool = False) -> Floats:
        """The CRF's input: a row for each word, a column for each of TAGS."""
        gates, forced = zip(*map(self._encode, words), strict=True)
        states = self._read(np.array(gates))
        half = states.shape[1] // 2
        last = np.concatenate([states[-1, :half], states[0, half:]])
        summary = _softmax(states @ (self._attention @ last)) @ states
        scores: Floats = (states + self._alpha * summary) @ self._output + self._output_bias
        scores += np.array(forced)
        return scores if eager else scores - self._margins

    def _encode_word(self, word: str) -> tuple[Floats, Floats]:
        """What does not depend on context: the word's share of the LSTM's gates, and its forced scores."""
        word = spelling_of(word)
        embedding = self._embeddings[subwords(word, len(self._embeddings))].mean(0, dtype=np.float32)
        nearby = neighbour_features(word, self._neighbours)
        gates = np.concatenate([embedding, nearby]) @ self._input + self._lstm_bias
        return gates, self._forcing * label_distribution(word, self._labels)

    def _read(self, gates: Floats) -> Floats:
        """Run both directions of the LSTM in one loop."""
        size = self._recurrent.shape[1]
        steps = np.stack([gates[:, 0], gates[::-1, 1]], 1)[:, :, None]
        hidden = cell = np.zeros((2, 1, size), np.float32)
        states = np.empty((len(steps), 2, 1, size), np.float32)
        for place, step in enumerate(steps):
            raw = step + hidden @ self._recurrent
            opened = 0.5 * np.tanh(0.5 * raw) + 0.5  # the sigmoid, without overflow
            candidate = np.tanh(raw[..., 2 * size : 3 * size])
            cell = opened[..., size : 2 * size] * cell + opened[..., :size] * candidate
            hidden = states[place] = opened[..., 3 * size :] * np.tanh(cell)
        return np.concatenate([states[:, 0, 0], states[::-1, 1, 0]], 1)

    def _decode(self, emissions: Floats) -> list[int]:
        """Viterbi's best path."""
        best = self._start + emissions[0]
        sources = []
        for row in emissions[1:]:
            options = best[:, None] + self._transitions
            sources.append(options.argmax(0))
            best = options.max(0) + row
        path = [int((best + self._end).argmax())]
        for source in reversed(sources):
            path.append(int(source[path[-1]]))
        return path[::-1]
