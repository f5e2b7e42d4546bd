"""Which of a backbone's weights are trained."""

import re
from typing import Any

from peft import LoraConfig, inject_adapter_in_model
from torch import nn


def in_top_layers(backbone: Any, name: str, count: int | None) -> bool:
    """Whether the named part is in one of the top `count` layers. None stands for all of them."""
    layer = re.search(r"\.(\d+)\.", name)
    return layer is not None and (not count or int(layer[1]) >= backbone.config.num_hidden_layers - count)


def add_lora(backbone: Any, rank: int, alpha: float, top_layers: int | None, dropout: float = 0) -> None:
    """Freeze the backbone, and give the linear layers at its top an adapter."""
    targets = [
        name
        for name, module in backbone.named_modules()
        if isinstance(module, nn.Linear) and in_top_layers(backbone, name, top_layers)
    ]
    config = LoraConfig(r=rank, lora_alpha=alpha, lora_dropout=dropout, target_modules=targets)
    inject_adapter_in_model(config, backbone)
