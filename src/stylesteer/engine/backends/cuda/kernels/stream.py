"""The norms and the gate, with the steering that is applied at each."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from stylesteer.engine.backends.cuda.kernels.table import FFN_VECTOR, FIELDS, GAINS, STREAM_VECTOR

_TILE = 4096  # numbers for one block of threads


@triton.jit(do_not_specialize=["count"])
def _add_norm(
    stream, delta, table, vectors, weight, total, normed, count, stride, share, epsilon,
    WIDTH: tl.constexpr, TOKENS: tl.constexpr, BLOCK: tl.constexpr,
):  # fmt: skip
    token = (tl.program_id(0).to(tl.int64) * TOKENS + tl.arange(0, TOKENS))[:, None]
    column = tl.arange(0, BLOCK)[None, :]
    at, inside = token * WIDTH + column, (token < count) & (column < WIDTH)
    x = tl.load(stream + at, inside, 0.0).to(tl.float32)
    if delta is not None:
        x += share * tl.load(delta + at, inside, 0.0).to(tl.float32)
    if vectors is not None:
        line = tl.load(table + token * FIELDS + STREAM_VECTOR, token < count, 0)
        x += tl.load(vectors + line * stride + column, inside, 0.0).to(tl.float32)
    rounded = x.to(total.dtype.element_ty)
    tl.store(total + at, rounded, inside)
    x = rounded.to(tl.float32)
    x *= tl.rsqrt(tl.sum(x * x, 1) / WIDTH + epsilon)[:, None]
    # transformers rounds here too, and layer contrast's choice turns on the last bit.
    x = x.to(normed.dtype.element_ty).to(tl.float32)
    tl.store(normed + at, x * tl.load(weight + column, column < WIDTH, 0.0).to(tl.float32), inside)


def add_norm(
    norm: Any,
    stream: Tensor,
    delta: Tensor | None = None,
    share: float = 1,
    table: Tensor | None = None,
    vectors: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """stream + share x delta + each token's line of `vectors`; and the RMS norm of that."""
    (count, width), stride = stream.shape, 0 if vectors is None else vectors.stride(0)
    total, normed = torch.empty_like(stream), torch.empty_like(stream)
    block = triton.next_power_of_2(width)
    tokens = max(1, _TILE // block)
    _add_norm[(-(-count // tokens),)](
        stream, delta, table, vectors, norm.weight, total, normed, count, stride, float(share),
        float(norm.variance_epsilon), width, tokens, block, num_warps=8,
    )  # fmt: skip
    return total, normed


@triton.jit(do_not_specialize=["count"])
def _gate(
    both, table, gains, vectors, out, count, gains_stride, vectors_stride,
    WIDTH: tl.constexpr, TOKENS: tl.constexpr, BLOCK: tl.constexpr,
):  # fmt: skip
    token = (tl.program_id(0).to(tl.int64) * TOKENS + tl.arange(0, TOKENS))[:, None]
    column = (tl.program_id(1) * BLOCK + tl.arange(0, BLOCK))[None, :]
    entry, inside = table + token * FIELDS, (token < count) & (column < WIDTH)
    gate = tl.load(both + token * 2 * WIDTH + column, inside, 0.0).to(tl.float32)
    up = tl.load(both + token * 2 * WIDTH + WIDTH + column, inside, 0.0).to(tl.float32)
    vectors += tl.load(entry + FFN_VECTOR, token < count, 0) * vectors_stride + column
    gains += tl.load(entry + GAINS, token < count, 0) * gains_stride + column
    x = gate / (1 + tl.exp(-gate)) * up + tl.load(vectors, inside, 0.0).to(tl.float32)
    tl.store(out + token * WIDTH + column, x * tl.load(gains, inside, 0.0).to(tl.float32), inside)


def gate(both: Tensor, table: Tensor, gains: Tensor, vectors: Tensor) -> Tensor:
    """(SiLU(gate) x up + vector) x gain, with each token's own line of the last two."""
    count, width = len(both), both.shape[1] // 2
    out, block = both.new_empty(count, width), min(_TILE // 2, triton.next_power_of_2(width))
    tokens = _TILE // block
    _gate[-(-count // tokens), -(-width // block)](
        both, table, gains, vectors, out, count, gains.stride(0), vectors.stride(0), width, tokens,
        block, num_warps=8,
    )  # fmt: skip
    return out
