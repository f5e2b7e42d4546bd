"""Linear and embedding layers that export to ONNX in 8 bits.

Plain dynamic quantisation has one scale for a whole batch, so a message's score would depend on its
neighbours, and a few huge channels would leave the rest almost no levels. Here each token has its own scale,
and each channel is first centred and smoothed (SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import nn


def sampled_linears(model: nn.Module, run_sample: Callable[[], object]) -> Iterator[tuple[str, "Smoothed"]]:
    """The model's frozen linear layers by name. `run_sample` passes typical input through the model."""
    measured: dict[nn.Module, tuple[torch.Tensor, torch.Tensor]] = {}

    def measure(module: nn.Module, arguments: tuple[torch.Tensor, ...]) -> None:
        inputs = arguments[0].flatten(0, -2)
        centre = inputs.mean(0)
        measured[module] = centre, (inputs - centre).abs().amax(0)

    frozen = {
        name: module
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and not module.weight.requires_grad
    }
    hooks = [module.register_forward_pre_hook(measure) for module in frozen.values()]
    with torch.no_grad():
        run_sample()
    for hook in hooks:
        hook.remove()
    while frozen:
        name, module = frozen.popitem()
        if module in measured:
            yield name, Smoothed(module, *measured.pop(module))


class Smoothed:
    """The same layer as `((x - centre) * smoothing) @ weight.T + offset`."""

    def __init__(self, linear: nn.Linear, centre: torch.Tensor, spread: torch.Tensor) -> None:
        self.original = linear.weight.detach()
        self.centre = centre
        reach = self.original.abs().amax(0).clamp(min=1e-5)
        self.smoothing = (spread.clamp(min=max(float(spread.median()), 1e-5)) / reach).rsqrt()
        self.weight = self.original / self.smoothing
        self.offset = linear(centre).detach()


class _IntegerProduct(torch.autograd.Function):
    """x @ weight for x within [0, 255], both in 8 bits."""

    @staticmethod
    def forward(context: Any, x: torch.Tensor, weight: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
        return x.round() @ ((weight.float() - 128) * scales)

    @staticmethod
    def symbolic(graph: Any, x: Any, weight: Any, scales: Any) -> Any:
        def constant(value: float, dtype: torch.dtype) -> Any:
            return graph.op("Constant", value_t=torch.tensor(value, dtype=dtype))

        one, zero = constant(1, torch.float32), constant(0, torch.uint8)
        # Unsigned weights: with signed ones, AVX2's multiply-add saturates.
        inputs = (
            graph.op("QuantizeLinear", x, one, zero),
            weight,
            one,
            scales,
            zero,
            constant(128, torch.uint8),
        )
        product = graph.op("com.microsoft::MatMulIntegerToFloat", *inputs)
        return product.setType(x.type().with_sizes([None] * x.type().dim()))


class QuantisedLinear(nn.Module):
    def __init__(self, layer: Smoothed) -> None:
        super().__init__()
        scales = layer.weight.abs().amax(1).clamp(min=1e-8) / 127
        levels = (layer.weight / scales[:, None]).round()
        self.weight = nn.Buffer((levels + 128).to(torch.uint8).T.contiguous())
        self.scales = nn.Buffer(scales)
        self.column_sums = nn.Buffer(levels.sum(1) * scales)
        self.centre = nn.Buffer(layer.centre)
        self.smoothing = nn.Buffer(layer.smoothing)
        self.offset = nn.Buffer(layer.offset)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = (x - self.centre) * self.smoothing
        low = x.amin(-1, keepdim=True)
        step = (x.amax(-1, keepdim=True) - low) / 255 + 1e-12
        product: torch.Tensor = _IntegerProduct.apply((x - low) / step, self.weight, self.scales)  # type: ignore[no-untyped-call]
        return product * step + (low * self.column_sums + self.offset)


class QuantisedEmbedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        weight = embedding.weight.detach()
        self.scales = nn.Buffer(torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-8)[:, None] / 127)
        # In slices: a float copy of a multilingual table would add 400 MB to the peak.
        parts = zip(weight.split(8192), self.scales.split(8192), strict=True)
        self.table = nn.Buffer(torch.cat([(rows / scales).round().to(torch.int8) for rows, scales in parts]))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.table[ids].float() * self.scales[ids]
