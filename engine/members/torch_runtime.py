"""A member on CUDA, Apple MPS or the CPU, in torch."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from chatref.engine.bundle import MemberSpec
from chatref.engine.labels import OUTPUTS
from chatref.engine.members.batching import MAX_TOKENS, by_length, pad
from chatref.engine.members.network import Network, load_member, pick_device
from chatref.engine.scout import Floats
from chatref.engine.settings import EngineSettings

log = logging.getLogger(__name__)

_CPU = torch.device("cpu")
_GPU_BATCH_TOKENS = 16_384
_CPU_BATCH_TOKENS = 512


def precision(model_type: str, device: torch.device) -> torch.dtype:
    """Half precision where it is stable. DeBERTa's attention overflows in float16."""
    if device.type == "cpu" or model_type.startswith("deberta"):
        return torch.float32
    return torch.float16


class TorchRuntime:
    def __init__(self, network: Network, tokenizer: Any, device: torch.device) -> None:
        self._network = network
        self._tokenizer = tokenizer
        try:
            self._move(device)
        except RuntimeError as error:
            self._retreat(error, smaller_batches=False)

    @classmethod
    def load(cls, spec: MemberSpec, folder: Path, settings: EngineSettings) -> "TorchRuntime":
        if settings.threads:
            torch.set_num_threads(settings.threads)
        device = pick_device(settings.device)
        return cls(*load_member(spec.backbone, folder / spec.file, spec.lora_scale), device)

    def logits(self, texts: Sequence[str]) -> Floats:
        ids = self._tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]
        while True:
            try:
                logits = self._run(ids)
            except RuntimeError as error:
                self._retreat(error, smaller_batches=self.batch_tokens > MAX_TOKENS)
                continue
            if np.isfinite(logits).all() or self._network.head.weight.dtype == torch.float32:
                return logits
            log.warning("A member overflowed in half precision, and now runs in float32.")
            self._network.float()

    @torch.inference_mode()
    def _run(self, ids: Sequence[Sequence[int]]) -> Floats:
        lengths = [len(sequence) for sequence in ids]
        batches = list(by_length(range(len(ids)), lengths, self.batch_tokens, self.batch_tokens))
        outputs = []
        for batch in batches:
            arrays = pad([ids[at] for at in batch], self._tokenizer.pad_token_id)
            outputs.append(self._network(*(torch.from_numpy(array).to(self.device) for array in arrays)))
        logits = np.empty((len(ids), OUTPUTS), np.float32)
        # Results are copied from the device once, after every batch is queued.
        logits[[at for batch in batches for at in batch]] = torch.cat(outputs).float().cpu().numpy()
        return logits

    def _move(self, device: torch.device) -> None:
        self.device = device
        self.batch_tokens = _CPU_BATCH_TOKENS if device == _CPU else _GPU_BATCH_TOKENS
        self._network.to(device, precision(self._network.backbone.config.model_type, device))

    def _retreat(self, error: RuntimeError, *, smaller_batches: bool) -> None:
        # CUDA has an error class of its own for this; MPS only has the words.
        if not isinstance(error, torch.OutOfMemoryError) and "out of memory" not in str(error):
            raise error
        if smaller_batches:
            self.batch_tokens //= 2
            log.warning("Out of memory: batches are now at most %d tokens.", self.batch_tokens)
        elif self.device != _CPU:
            log.warning("Out of memory on %s: this member now runs on the CPU.", self.device)
            self._move(_CPU)
        else:
            raise error
