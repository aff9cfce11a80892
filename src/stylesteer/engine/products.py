"""Faster matrix products for few rows on a CPU.

MKL then computes W xᵀ up to 2.5 times as fast as the x Wᵀ of `nn.Linear`, and the last rows of a
batch spend most of their time there.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn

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
    """`module(inputs)`, where `is_plain_linear(module)`."""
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


@contextmanager
def fast_products(modules: Iterable[nn.Linear]) -> Iterator[None]:
    modules = list(modules)
    for module in modules:
        vars(module)["forward"] = partial(linear, module)
    try:
        yield
    finally:
        for module in modules:
            del vars(module)["forward"]
