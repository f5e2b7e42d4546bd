"""A transformer with mean pooling and a two-class head: the body of SetFit and of both classifiers."""

import logging
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from chatref.engine.errors import ChatrefError
from chatref.engine.members.batching import by_length, pad
from chatref.engine.members.network import load_backbone, pick_device
from chatref.training.lora import add_lora, in_top_layers
from chatref.training.progress import progress
from chatref.training.reclaim.examples import Example, undersample
from chatref.training.reclaim.recipe import ClassifierTuning, Tuning

T = TypeVar("T")

log = logging.getLogger(__name__)

_WARMUP = 0.1
_INFERENCE_ROWS = 32
_INFERENCE_TOKENS = 1024


class Encoder(nn.Module):
    def __init__(self, tuning: Tuning, seed: int) -> None:
        super().__init__()
        network, self._tokenizer = load_backbone(tuning.backbone)
        torch.manual_seed(seed)
        self.backbone = network.backbone
        self.head = nn.Linear(network.head.in_features, 2)
        self._tuning = tuning
        self._choose_trained_weights()
        self._device = pick_device()
        self.to(self._device).eval()

    def embed(self, texts: Sequence[str]) -> Tensor:
        padded = pad(self._tokenise(texts), self._tokenizer.pad_token_id)
        ids, mask = (torch.from_numpy(array).to(self._device) for array in padded)
        states: Tensor = self.backbone(input_ids=ids, attention_mask=mask).last_hidden_state
        return (states * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)

    @torch.no_grad()
    def embed_all(self, texts: Sequence[str]) -> Tensor:
        lengths = [len(ids) for ids in self._tokenise(texts)]
        embeddings = torch.empty(len(texts), self.head.in_features, device=self._device)
        for rows in by_length(range(len(texts)), lengths, _INFERENCE_ROWS, _INFERENCE_TOKENS):
            embeddings[rows] = self.embed([texts[row] for row in rows])
        return embeddings

    @torch.no_grad()
    def probabilities(self, examples: Sequence[Example]) -> NDArray[np.float64]:
        """Of label 1."""
        logits: Tensor = self.head(self.embed_all([example.with_context for example in examples]))
        return logits.softmax(-1)[:, 1].cpu().numpy().astype(np.float64)

    def tune(self, epochs: Sequence[Sequence[T]], loss_of: Callable[[Sequence[T]], Tensor]) -> None:
        """AdamW over each epoch's items, with a warm-up and a linear decay."""
        tuning, size = self._tuning, self._tuning.batch_size
        batches = [items[start : start + size] for items in epochs for start in range(0, len(items), size)]
        weights = list(self._trained().values())
        optimiser = torch.optim.AdamW(weights, weight_decay=tuning.weight_decay)
        self.train()
        for step, batch in enumerate(progress(batches, f"Training {tuning.backbone}")):
            scale = min((step + 1) / (_WARMUP * len(batches) + 1), 1 - step / len(batches))
            optimiser.param_groups[0]["lr"] = tuning.learning_rate * scale
            loss = loss_of(batch)
            if not loss.isfinite():
                raise ChatrefError(f"The loss of {tuning.backbone} diverged. Lower its learning_rate.")
            loss.backward()
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
        self.eval()

    def save(self, path: Path) -> None:
        """Only what training changed; the rest comes from the backbone."""
        save_file({name: w.detach().cpu().contiguous() for name, w in self._trained().items()}, path)

    def restore(self, path: Path) -> None:
        try:
            saved = load_file(path)
            self.load_state_dict({name: saved[name] for name in self._trained()}, strict=False)
        except (OSError, SafetensorError, KeyError, RuntimeError) as error:
            raise ChatrefError(f"{path}: not weights for {self._tuning.backbone}: {error}") from error

    def _tokenise(self, texts: Sequence[str]) -> list[list[int]]:
        encoded = self._tokenizer(list(texts), truncation=True, max_length=self._tuning.max_tokens)
        return list(encoded["input_ids"])

    def _trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def _choose_trained_weights(self) -> None:
        top, lora = self._tuning.top_layers, self._tuning.lora
        if lora:
            add_lora(self.backbone, lora.rank, lora.alpha, top, lora.dropout)
        elif top:
            for name, weight in self.backbone.named_parameters():
                weight.requires_grad_(in_top_layers(self.backbone, name, top))


def train_classifier(tuning: ClassifierTuning, examples: Sequence[Example], seed: int) -> Encoder:
    rng = random.Random(seed)
    rows = undersample(examples, tuning.majority_ratio, rng)
    log.info("%s: training on %d of %d rows", tuning.backbone, len(rows), len(examples))
    encoder = Encoder(tuning, seed)

    def loss_of(batch: Sequence[Example]) -> Tensor:
        logits = encoder.head(encoder.embed([example.with_context for example in batch]))
        labels = torch.tensor([int(example.protect) for example in batch], device=logits.device)
        return nn.functional.cross_entropy(logits, labels)

    encoder.tune([rng.sample(rows, len(rows)) for _ in range(tuning.epochs)], loss_of)
    return encoder


def load_encoder(tuning: Tuning, path: Path) -> Encoder:
    encoder = Encoder(tuning, seed=0)
    encoder.restore(path)
    return encoder
