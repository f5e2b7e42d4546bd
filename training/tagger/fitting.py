"""The tagger's training loop."""

import logging
import random
from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray

from chatref.training.tagger.batches import Batcher
from chatref.training.tagger.corpus import Line
from chatref.training.tagger.network import Brar
from chatref.training.tagger.recipe import TaggerRecipe
from chatref.training.tagger.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_GRADIENT_LIMIT = 5.0


def fit(recipe: TaggerRecipe, chat: Sequence[Line], vocabulary: Vocabulary) -> dict[str, NDArray[Any]]:
    """Train BRAR and return the tensors that `Tagger` is made from."""
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    batcher = Batcher(vocabulary, recipe, rng)
    network = Brar(recipe)
    dense = [p for name, p in network.named_parameters() if not name.startswith("embeddings")]
    optimisers = [torch.optim.SparseAdam(network.embeddings.parameters()), torch.optim.Adam(dense)]
    for epoch in range(recipe.epochs):
        mixed_in = rng.sample(vocabulary.everyday, min(recipe.everyday_sentences, len(vocabulary.everyday)))
        lines = [*chat, *mixed_in]
        total = 0.0
        for done, batch in batcher.epoch(lines):
            network.zero_grad()
            loss = network.loss(batch)
            (loss / recipe.batch_size).backward()
            torch.nn.utils.clip_grad_norm_(dense, _GRADIENT_LIMIT)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = recipe.learning_rate * (1 - (epoch + done) / recipe.epochs)
                optimiser.step()
            total += loss.item()
        log.info("epoch %d of %d: loss %.4f a line", epoch + 1, recipe.epochs, total / len(lines))
    return export(network, batcher, vocabulary)


def export(network: Brar, batcher: Batcher, vocabulary: Vocabulary) -> dict[str, NDArray[Any]]:
    return network.export() | {
        "label_keys": batcher.labels.keys,
        "label_counts": batcher.labels.rows,
        "neighbour_keys": batcher.neighbours.keys,
        "neighbour_counts": batcher.neighbours.rows,
        "ordinary_keys": vocabulary.ordinary_keys(),
    }
