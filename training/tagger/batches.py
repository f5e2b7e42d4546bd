"""Tagged lines as tensors, with the noise that teaches the model to read words that it has not seen."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain

import numpy as np
import torch
from torch import Tensor

from chatref.engine.tagger import TAGS, Floats, label_distribution, neighbour_features, subwords
from chatref.training.tagger.corpus import SHORTEST_MISSPELT, Line, misspell
from chatref.training.tagger.recipe import TaggerRecipe
from chatref.training.tagger.vocabulary import Vocabulary, empty_table


@dataclass(frozen=True)
class Batch:
    """Lines of one length, so nothing is padded or masked."""

    subwords: Tensor
    offsets: Tensor
    nearby: Tensor
    forced: Tensor
    tags: Tensor


@dataclass(frozen=True)
class _Word:
    subwords: list[int]
    nearby: Floats
    forced: Floats


class Batcher:
    def __init__(self, vocabulary: Vocabulary, recipe: TaggerRecipe, rng: random.Random) -> None:
        self.labels = vocabulary.label_table() if recipe.label_forcing else empty_table()
        self.neighbours = vocabulary.neighbour_table() if recipe.label_forcing else empty_table()
        self._vocabulary = vocabulary
        self._recipe = recipe
        self._rng = rng
        self._encode = cache(self._encode_word)

    def epoch(self, lines: Sequence[Line]) -> Iterator[tuple[float, Batch]]:
        """Noisy batches in random order, each with the share of the epoch that came before it."""
        by_length: dict[int, list[Line]] = {}
        for line in self._rng.sample(lines, len(lines)):
            by_length.setdefault(len(line.words), []).append(line)
        size = self._recipe.batch_size
        groups = [same[at : at + size] for same in by_length.values() for at in range(0, len(same), size)]
        self._rng.shuffle(groups)
        for done, group in enumerate(groups):
            yield done / len(groups), self.batch(group, noisy=True)

    def batch(self, lines: Sequence[Line], *, noisy: bool) -> Batch:
        words = [self._noisy(w) if noisy else self._encode(w, False) for line in lines for w in line.words]
        shape = (len(lines), len(lines[0].words), -1)
        return Batch(
            subwords=torch.tensor(list(chain.from_iterable(word.subwords for word in words))),
            offsets=torch.tensor([0, *accumulate(len(word.subwords) for word in words[:-1])]),
            nearby=torch.from_numpy(np.array([word.nearby for word in words])).view(shape),
            forced=torch.from_numpy(np.array([word.forced for word in words])).view(shape),
            tags=torch.tensor([[TAGS.index(tag) for tag in line.tags] for line in lines]),
        )

    def _noisy(self, word: str) -> _Word:
        counts = self._vocabulary.counts
        if len(word) >= SHORTEST_MISSPELT and self._rng.random() < self._recipe.typo_rate:
            typo = misspell(word, self._rng)
            if typo not in counts:
                return self._encode(typo, False)
        if word not in counts:
            return self._encode(word, False)
        # A word seen once is always hidden: such words are the best likeness of those never seen.
        dropout = self._recipe.word_dropout
        return self._encode(word, self._rng.random() * (dropout + counts[word].total() - 1) < dropout)

    def _encode_word(self, word: str, hidden: bool) -> _Word:
        own_tag = TAGS.index(self._vocabulary.tag_of(word)) if hidden else None
        return _Word(
            subwords(word, self._recipe.buckets),
            neighbour_features(word, self.neighbours, own_tag),
            np.zeros(len(TAGS), np.float32) if hidden else label_distribution(word, self.labels),
        )
