"""BRAR in torch. `chatref.engine.tagger.Tagger` is the same computation in NumPy."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torchcrf import CRF

from chatref.engine.tagger import NEIGHBOUR_KINDS, TAGS
from chatref.training.tagger.batches import Batch
from chatref.training.tagger.recipe import TaggerRecipe

# A probability of at most 1 could not outweigh a logit, so it is scaled; training adjusts the scale.
_INITIAL_FORCING = 8.0


class Brar(nn.Module):
    def __init__(self, recipe: TaggerRecipe) -> None:
        super().__init__()
        width = 2 * recipe.hidden_size
        inputs = recipe.embedding_size + NEIGHBOUR_KINDS * len(TAGS)
        self.embeddings = nn.EmbeddingBag(recipe.buckets, recipe.embedding_size, sparse=True)
        # An n-gram that training never meets then says nothing.
        nn.init.zeros_(self.embeddings.weight)
        self.dropout = nn.Dropout(recipe.embedding_dropout)
        self.lstm = nn.LSTM(inputs, recipe.hidden_size, batch_first=True, bidirectional=True)
        self.attention = nn.Linear(width, width, bias=False)
        self.alpha = nn.Parameter(torch.full((1,), 0.1 * recipe.residual), requires_grad=recipe.residual)
        self.output = nn.Linear(width, len(TAGS))
        self.forcing = nn.Parameter(torch.full((1,), _INITIAL_FORCING))
        self.crf = CRF(len(TAGS), batch_first=True)
        for scores in self.crf.parameters():
            nn.init.zeros_(scores)
        self._use_crf = recipe.crf
        self._margins = torch.tensor([recipe.margins.get(tag, 0.0) for tag in TAGS])

    def forward(self, batch: Batch) -> Tensor:
        """Emission scores by line, word and tag."""
        embedded = self.embeddings(batch.subwords, batch.offsets).view(*batch.tags.shape, -1)
        states, (ends, _) = self.lstm(torch.cat([self.dropout(embedded), batch.nearby], -1))
        query = self.attention(torch.cat([ends[0], ends[1]], -1))
        weights = (states @ query.unsqueeze(-1)).softmax(1)
        summary = (weights * states).sum(1, keepdim=True)
        emissions: Tensor = self.output(states + self.alpha * summary) + self.forcing * batch.forced
        return emissions

    def loss(self, batch: Batch) -> Tensor:
        """The negative log-likelihood, summed over the lines."""
        emissions = self(batch)
        if not self._use_crf:
            return nn.functional.cross_entropy(emissions.flatten(0, 1), batch.tags.flatten(), reduction="sum")
        likelihood: Tensor = self.crf(emissions, batch.tags, torch.ones_like(batch.tags, dtype=torch.bool))
        return -likelihood

    def export(self) -> dict[str, NDArray[Any]]:
        def directions(name: str) -> Tensor:
            return torch.stack([getattr(self.lstm, name), getattr(self.lstm, name + "_reverse")])

        tensors = {
            "embeddings": self.embeddings.weight.half(),
            "lstm_input": directions("weight_ih_l0").mT,
            "lstm_recurrent": directions("weight_hh_l0").mT,
            "lstm_bias": directions("bias_ih_l0") + directions("bias_hh_l0"),
            "attention": self.attention.weight,
            "alpha": self.alpha,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
            "forcing": self.forcing,
            "margins": self._margins,
            "start": self.crf.start_transitions,
            "transitions": self.crf.transitions,
            "end": self.crf.end_transitions,
        }
        return {name: np.ascontiguousarray(tensor.detach().numpy()) for name, tensor in tensors.items()}
