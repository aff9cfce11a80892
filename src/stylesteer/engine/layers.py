"""Faster forms of a model's layers on a CPU, which stand in for them during a pass."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from stylesteer.models import kernels

Forwards = Mapping[nn.Module, Callable[[Tensor], Tensor]]

# With more, transposing the result costs what the product saves.
_MOST_ROWS = 160
# Outputs computed at a time, so that they are transposed while still in the CPU's cache.
_BLOCK = 2048


def is_plain_linear(module: nn.Module) -> bool:
    # A subclass or a patched instance (quantised, offloaded) has its own idea of the product.
    if type(module) is not nn.Linear or "forward" in vars(module):
        return False
    weight = module.weight
    return torch.backends.mkl.is_available() and weight.is_cpu and weight.dtype == torch.float32


def linear(module: nn.Linear, inputs: Tensor) -> Tensor:
    """`module(inputs)`, where `is_plain_linear(module)`.

    With few rows, MKL computes W xᵀ up to 2.5 times as fast as the x Wᵀ of `nn.Linear`.
    """
    rows = inputs.reshape(-1, module.in_features)
    if len(rows) > _MOST_ROWS:
        return nn.functional.linear(inputs, module.weight, module.bias)
    product = rows.new_empty(len(rows), module.out_features)
    for start in range(0, module.out_features, _BLOCK):
        block = slice(start, start + _BLOCK)
        product[:, block] = torch.mm(module.weight[block], rows.T).T
    if module.bias is not None:
        product += module.bias
    return product.unflatten(0, inputs.shape[:-1])


def _rms_norm(module: Any, inputs: Tensor) -> Tensor:
    inputs, width = inputs.float().contiguous(), len(module.weight)
    out, epsilon = torch.empty_like(inputs), float(module.variance_epsilon)
    kernels.run("rms_norm", inputs, inputs.numel() // width, width, module.weight, epsilon, out)
    return out


def _silu(inputs: Tensor) -> Tensor:
    out = torch.empty_like(inputs := inputs.float().contiguous())
    kernels.run("silu", inputs, inputs.numel(), out)
    return out


def fast_forwards(decoder: nn.Module) -> Forwards:
    found: dict[nn.Module, Callable[[Tensor], Tensor]] = {}
    weights = [
        w for m in decoder.modules() if not isinstance(m, nn.Embedding) for w in m.parameters(False)
    ]
    plain = all(each.is_cpu and each.dtype == torch.float32 for each in weights)
    for module in decoder.modules():
        kind = type(module).__name__
        if isinstance(module, nn.Linear) and is_plain_linear(module):
            found[module] = partial(linear, module)
        elif not plain or "forward" in vars(module) or not kernels.available():
            continue
        # Gemma's norm adds 1 to its weights, and has another name for its epsilon.
        elif kind.endswith("RMSNorm") and hasattr(module, "variance_epsilon"):
            found[module] = partial(_rms_norm, module)
        elif kind in ("SiLU", "SiLUActivation"):
            found[module] = _silu
    return found


@contextmanager
def replaced(forwards: Forwards) -> Iterator[None]:
    for module, forward in forwards.items():
        vars(module)["forward"] = forward
    try:
        yield
    finally:
        for module in forwards:
            del vars(module)["forward"]
