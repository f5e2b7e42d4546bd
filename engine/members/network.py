"""A member in torch: a backbone, mean pooling and a linear head."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from torch import nn

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import OUTPUTS


class Network(nn.Module):
    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.backbone = backbone
        if hasattr(backbone, "pooler"):
            backbone.pooler = None
        self.head = nn.Linear(backbone.config.hidden_size, OUTPUTS)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        states = self.backbone(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        mask = attention_mask.unsqueeze(-1).to(states.dtype)
        logits: torch.Tensor = self.head((states * mask).sum(1) / mask.sum(1))
        return logits

    def absorb(self, weights: Mapping[str, torch.Tensor], lora_scale: float) -> None:
        """Take a bundle's weights: whole tensors replace ours, and LoRA pairs are merged in."""
        parameters = dict(self.named_parameters())
        with torch.no_grad():
            for name, tensor in weights.items():
                if ".lora_A." in name:
                    up = weights[name.replace(".lora_A.", ".lora_B.")]
                    target = parameters[name.split(".lora_A.")[0] + ".weight"]
                    target.add_(up.float() @ tensor.float(), alpha=lora_scale)
                elif ".lora_B." not in name:
                    parameters[name].copy_(tensor)


def load_backbone(name: str, **options: Any) -> tuple[Network, Any]:
    """An untrained network and its tokenizer, from a hub name or a folder. The hub's client shows progress."""
    transformers.logging.set_verbosity_error()
    try:
        # DeBERTa-v3 is stored in float16, in which its attention overflows.
        backbone = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, **options)
        return Network(backbone), transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ChatrefError(
            f"Could not load the backbone {name}. Its first use needs huggingface.co; "
            f"the lite profile needs no download. ({str(error).splitlines()[0]})"
        ) from error


def load_member(backbone: str, weights: Path, lora_scale: float, **options: Any) -> tuple[Network, Any]:
    network, tokenizer = load_backbone(backbone, **options)
    try:
        network.absorb(load_file(weights), lora_scale)
    except (KeyError, RuntimeError) as error:
        raise ChatrefError(f"{weights} does not fit the backbone {backbone}: {error}") from error
    return network.eval(), tokenizer


def pick_device(wanted: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if wanted == "auto":
        wanted = next(name for name, present in available.items() if present)
    elif not available[wanted]:
        raise ChatrefError(
            f"engine.device is {wanted}, but torch finds no such device here. Use auto or cpu."
        )
    return torch.device(wanted)
