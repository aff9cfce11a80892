"""Faster forms of a model's layers on a CPU, which stand in for them during a pass."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from stylesteer.engine.adapters import Factors
from stylesteer.engine.backends.torch.attention import attention
from stylesteer.engine.backends.torch.cache import Packing
from stylesteer.engine.backends.torch.forwards import Forwards, with_adapter
from stylesteer.models import kernels

# With more rows, transposing the result costs as much as the faster product saves.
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
    kernels.run("silu", inputs, None, inputs.numel(), out)
    return out


class _LlamaBlock:
    """A Llama block in a fifth of the Python calls, which dominate the time with few rows."""

    def __init__(self, block: Any, forwards: Forwards) -> None:
        self._attention, mlp = block.self_attn, block.mlp
        self._mlp = mlp
        self._watched = [mlp, mlp.act_fn]  # by datastores, and by statistics
        self._down = mlp.down_proj  # Masks and steering vectors hook it.
        self._first_norm, self._second_norm, self._gate, self._up, self._out, *self._projections = (
            forwards.get(each, each.forward) for each in _called_directly(block)
        )
        self._size = block.self_attn.head_dim

    def __call__(
        self, hidden: Tensor, *, position_embeddings: Sequence[Tensor], packing: Packing, **_: Any
    ) -> Tensor:
        normed, tokens, size = self._first_norm(hidden), hidden.shape[1], self._size
        query, key, value = (each(normed).view(1, tokens, -1, size) for each in self._projections)
        angles = (each.contiguous() for each in position_embeddings)
        kernels.run("rotary", query, key, tokens, query.shape[2], key.shape[2], size, *angles)
        query, key, value = (each.transpose(1, 2) for each in (query, key, value))
        module = self._attention
        attended = attention(module, query, key, value, packing=packing, scaling=module.scaling)[0]
        hidden = self._out(attended.view(1, tokens, -1)).add_(hidden)
        normed = self._second_norm(hidden)
        if any(map(_has_hooks, self._watched)):
            return self._mlp(normed).add_(hidden)
        gate = self._gate(normed)
        kernels.run("silu", gate, self._up(normed), gate.numel(), gate)
        return self._down(gate).add_(hidden)


def _called_directly(block: Any) -> list[nn.Module]:
    norms = block.input_layernorm, block.post_attention_layernorm
    projections = (getattr(block.self_attn, f"{name}_proj") for name in "oqkv")
    return [*norms, block.mlp.gate_proj, block.mlp.up_proj, *projections]


def _is_ordinary(block: Any, forwards: Forwards, taps: Sequence[nn.Module]) -> bool:
    """Whether the modules that `_LlamaBlock` skips have no patch, hook or tap."""
    skipped = [block.self_attn, *_called_directly(block)]
    return (
        forwards.get(block.mlp.act_fn) is _silu
        and not any("forward" in vars(each) for each in (block, block.mlp, *skipped))
        and not any(_has_hooks(each) or each in taps for each in skipped)
    )


def _has_hooks(module: nn.Module) -> bool:
    return bool(module._forward_hooks or module._forward_pre_hooks)


def fast_forwards(
    decoder: nn.Module, taps: Sequence[nn.Module] = (), adapter: Factors | None = None
) -> Forwards:
    found: dict[nn.Module, Callable[..., Tensor]] = {}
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
    found = with_adapter(found, adapter or {})
    for module in decoder.modules():
        if type(module).__name__ == "LlamaDecoderLayer" and _is_ordinary(module, found, taps):
            found[module] = _LlamaBlock(module, found)
    return found
