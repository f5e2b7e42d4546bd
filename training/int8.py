"""Frozen linear layers that multiply in 8 bits, forwards and backwards, to speed up LoRA on a CPU."""

import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from chatref.engine.members.quantise import Smoothed, sampled_linears


class _Matrix:
    """x @ weight.T, with one scale for each row of x and of the weight."""

    def __init__(self, weight: torch.Tensor) -> None:
        scales = weight.abs().amax(1).clamp(min=1e-8) / 127
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # Deprecated, with no successor that is fast on AVX2.
            quantised = torch.quantize_per_channel(
                weight.contiguous(), scales.double(), zeros, 0, torch.qint8
            )
            self._packed = torch.ops.quantized.linear_prepack(quantised, None)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        scale = x.abs().amax(-1, keepdim=True).clamp_(min=1e-20)
        product: torch.Tensor = torch.ops.quantized.linear_dynamic(x / scale, self._packed, True)
        return product.mul_(scale)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: torch.Tensor, layer: "Int8Linear") -> torch.Tensor:
        context.layer = layer
        return layer.forwards((x - layer.centre).mul_(layer.smoothing)).add_(layer.offset)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.layer.backwards(gradients[0]), None


class Int8Linear(nn.Module):
    def __init__(self, layer: Smoothed) -> None:
        super().__init__()
        self.centre, self.smoothing, self.offset = layer.centre, layer.smoothing, layer.offset
        self.forwards = _Matrix(layer.weight)
        self.backwards = _Matrix(layer.original.T)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = _Product.apply(x, self)  # type: ignore[no-untyped-call]
        return product


def quantise_frozen(model: nn.Module, run_sample: Callable[[], object]) -> None:
    for name, layer in sampled_linears(model, run_sample):
        model.set_submodule(name, Int8Linear(layer))
