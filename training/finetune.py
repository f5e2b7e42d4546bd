"""Fine-tune one member, with checkpoints that resume."""

import hashlib
import logging
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import nn

from chatref.engine.errors import ChatrefError
from chatref.engine.members.batching import by_length, pad
from chatref.engine.members.network import load_backbone, pick_device
from chatref.training.int8 import quantise_frozen
from chatref.training.lora import add_lora
from chatref.training.loss import focal_loss
from chatref.training.progress import progress
from chatref.training.recipe import Member
from chatref.training.rows import Row

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 120.0
_BUCKET = 3000  # Rows that are sorted by length together.

Batch = tuple[list[Row], list[list[int]]]


def finetune(
    member: Member,
    epochs: Sequence[Sequence[Row]],
    out: Path,
    *,
    seed: int,
    start_from: Path | None = None,
    blend: float = 0,
) -> None:
    """Train on each epoch's rows, and write the weights to `out`, with a share `blend` of `start_from`'s."""
    torch.manual_seed(seed)
    device = pick_device()
    network, tokenizer = load_backbone(member.backbone)
    if member.lora:
        add_lora(network.backbone, member.lora.rank, member.lora.alpha, member.lora.top_layers)
    trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    if start_from:
        network.load_state_dict(load_file(start_from), strict=False)
    batches = _batches(member, epochs, tokenizer, random.Random(seed))

    def forward(sequences: Sequence[Sequence[int]]) -> torch.Tensor:
        ids, mask = pad(sequences, tokenizer.pad_token_id)
        logits: torch.Tensor = network(torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device))
        return logits

    network.to(device).eval()
    can_quantise = device.type == "cpu" and "fbgemm" in torch.backends.quantized.supported_engines
    if member.int8 and member.lora and can_quantise:
        quantise_frozen(network, lambda: forward([sequences[0] for _, sequences in batches[:48]]))
    network.train(member.dropout)

    optimizer = torch.optim.AdamW(
        trained.values(), member.learning_rate, weight_decay=member.weight_decay, fused=device.type != "mps"
    )
    checkpoint = _Checkpoint(out.with_suffix(".checkpoint"), member, batches, trained, optimizer)
    first = checkpoint.restore()
    # A fixed divisor gives each row the same say, whether its batch is of few long rows or many short ones.
    usual_size = sum(len(rows) for rows, _ in batches) / len(batches)
    warm = member.warmup * len(batches)
    recent = []
    for step in progress(range(first, len(batches)), f"Training {member.name}"):
        rows, sequences = batches[step]
        scale = (step + 1) / (warm + 1) if step < warm else (len(batches) - step) / (len(batches) - warm)
        optimizer.param_groups[0]["lr"] = member.learning_rate * scale
        loss = focal_loss(forward(sequences), rows, member.focal_gamma) / usual_size
        if not loss.isfinite():
            raise ChatrefError(f"The loss of {member.name} diverged at step {step}. Lower its learning_rate.")
        loss.backward()
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        recent.append(loss.item())
        if checkpoint.due():
            checkpoint.save(step + 1)
            log.info("%s: step %d, loss %.4f", member.name, step + 1, sum(recent) / len(recent))
            recent.clear()

    if start_from and blend:
        for name, earlier in load_file(start_from).items():
            trained[name].detach().lerp_(earlier.to(trained[name]), blend)
    stored = torch.float16 if member.lora else torch.float32
    partial = out.with_suffix(".partial")
    save_file(
        {name: weight.detach().to("cpu", stored).contiguous() for name, weight in trained.items()}, partial
    )
    partial.replace(out)
    checkpoint.path.unlink(missing_ok=True)


def _batches(
    member: Member, epochs: Sequence[Sequence[Row]], tokenizer: Any, rng: random.Random
) -> list[Batch]:
    batches: list[Batch] = []
    for rows in epochs:
        if not rows:
            raise ChatrefError(f"The sources of {member.name} hold no rows to train on.")
        ids = tokenizer([row.text for row in rows], truncation=True, max_length=member.max_tokens)[
            "input_ids"
        ]
        lengths = [len(sequence) for sequence in ids]
        order = rng.sample(range(len(rows)), len(rows))
        limit = member.batch_tokens or member.batch_size * member.max_tokens
        groups = [
            group
            for start in range(0, len(order), _BUCKET)
            for group in by_length(order[start : start + _BUCKET], lengths, member.batch_size, limit)
        ]
        rng.shuffle(groups)
        batches += [([rows[i] for i in group], [ids[i] for i in group]) for group in groups]
    tokens = sum(len(sequence) for _, sequences in batches for sequence in sequences)
    log.info("%s: %d batches, %d tokens", member.name, len(batches), tokens)
    return batches


class _Checkpoint:
    def __init__(
        self,
        path: Path,
        member: Member,
        batches: Sequence[Batch],
        weights: dict[str, nn.Parameter],
        optimizer: torch.optim.Optimizer,
    ) -> None:
        self.path = path
        self._weights = weights
        self._optimizer = optimizer
        self._run = hashlib.sha256(repr((member, [ids for _, ids in batches])).encode()).hexdigest()
        self._saved = time.monotonic()

    def due(self) -> bool:
        return time.monotonic() - self._saved >= CHECKPOINT_SECONDS

    def save(self, step: int) -> None:
        state = {
            "run": self._run,
            "step": step,
            "weights": {name: weight.detach() for name, weight in self._weights.items()},
            "optimizer": self._optimizer.state_dict(),
            "random": torch.get_rng_state(),
        }
        partial = self.path.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.path)
        self._saved = time.monotonic()

    def restore(self) -> int:
        """The step to go on from."""
        if not self.path.exists():
            return 0
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        if state["run"] != self._run:
            raise ChatrefError(
                f"{self.path} is from another recipe or other data. Delete it, or change --out."
            )
        with torch.no_grad():
            for name, weight in self._weights.items():
                weight.copy_(state["weights"][name])
        self._optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        log.info("Resuming from step %d", state["step"])
        return int(state["step"])
