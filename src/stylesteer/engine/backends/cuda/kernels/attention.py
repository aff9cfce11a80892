"""Attention over the flat cache. All of a pass's keys are stored before any is read, so a prefix,
the prompts that follow it and other rows' new tokens can share the pass."""

from dataclasses import dataclass
from typing import Any

import triton
import triton.language as tl
from torch import Tensor

from stylesteer.engine.backends.cuda.kernels.table import FIELDS, PLACE, POSITION, places_of

_POSITIONS = 32  # that are attended to at a time
_LINES = 64  # heads that one block of threads rotates
_NO_WINDOW = 1 << 30


@triton.jit(do_not_specialize=["count"])
def _rotate(
    qkv, table, cos, sin, query_norm, key_norm, queries, keys, values, count, epsilon,
    HEADS: tl.constexpr, KEY_HEADS: tl.constexpr, HALF: tl.constexpr, LINES: tl.constexpr,
    BLOCK: tl.constexpr,
):  # fmt: skip
    line = (tl.program_id(0).to(tl.int64) * LINES + tl.arange(0, LINES))[:, None]
    token, head = line // (HEADS + 2 * KEY_HEADS), line % (HEADS + 2 * KEY_HEADS)
    column = tl.arange(0, BLOCK)[None, :]
    entry, inside = table + token * FIELDS, (token < count) & (column < HALF)
    is_query, is_value = head < HEADS, head >= HEADS + KEY_HEADS
    a = tl.load(qkv + line * 2 * HALF + column, inside, 0.0)
    b = tl.load(qkv + line * 2 * HALF + HALF + column, inside, 0.0)
    kept = (tl.load(entry + PLACE, token < count, 0) * KEY_HEADS + head - HEADS) * 2 * HALF + column
    tl.store(values + kept - KEY_HEADS * 2 * HALF, a, inside & is_value)
    tl.store(values + kept - KEY_HEADS * 2 * HALF + HALF, b, inside & is_value)

    x, y = a.to(tl.float32), b.to(tl.float32)
    if query_norm is not None:
        scale = tl.rsqrt(tl.sum(x * x + y * y, 1) / (2 * HALF) + epsilon)[:, None]
        weight = tl.where(is_query, query_norm + column, key_norm + column)
        x *= scale * tl.load(weight, inside, 0.0).to(tl.float32)
        y *= scale * tl.load(weight + HALF, inside, 0.0).to(tl.float32)
    if cos is not None:
        angle = tl.load(entry + POSITION, token < count, 0) * HALF + column
        c, s = tl.load(cos + angle, inside, 0.0), tl.load(sin + angle, inside, 0.0)
        x, y = x * c - y * s, y * c + x * s
    is_key = inside & (head >= HEADS) & (head < HEADS + KEY_HEADS)
    tl.store(keys + kept, x, is_key)
    tl.store(keys + kept + HALF, y, is_key)
    queries += (token * HEADS + head) * 2 * HALF + column
    tl.store(queries, x, inside & is_query)
    tl.store(queries + HALF, y, inside & is_query)


@triton.jit
def _attend(
    queries, table, scales, keys, values, out, window, GROUP: tl.constexpr,
    KEY_HEADS: tl.constexpr, SIZE: tl.constexpr, MEMBERS: tl.constexpr, BLOCK: tl.constexpr,
    POSITIONS: tl.constexpr,
):  # fmt: skip
    """One token's queries of one key head. It goes by positions, and not by the parts of the
    cache, so where a prefix ends changes no sum."""
    program = tl.program_id(0).to(tl.int64)
    entry = table + program // KEY_HEADS * FIELDS
    last = tl.load(entry + POSITION).to(tl.int32)
    member, column = tl.arange(0, MEMBERS)[:, None], tl.arange(0, BLOCK)[None, :]
    at, real = (program * GROUP + member) * SIZE + column, (member < GROUP) & (column < SIZE)
    query, scale = tl.load(queries + at, real, 0.0), tl.load(scales + last)
    top, total = tl.full([MEMBERS], -1e30, tl.float32), tl.full([MEMBERS], 0, tl.float32)
    result = tl.full([MEMBERS, BLOCK], 0, tl.float32)
    for start in range(tl.maximum(last + 1 - window, 0), last + 1, POSITIONS):
        position = start + tl.arange(0, POSITIONS)
        kept = (places_of(entry, position) * KEY_HEADS + program % KEY_HEADS)[:, None] * SIZE
        seen = (position <= last)[:, None] & (column < SIZE)
        key = tl.load(keys + kept + column, seen, 0.0)
        scores = tl.dot(query, tl.trans(key), input_precision="ieee") * scale
        scores = tl.where((position <= last)[None, :], scores, -1e30)
        higher = tl.maximum(top, tl.max(scores, 1))
        weights, fade = tl.exp(scores - higher[:, None]), tl.exp(top - higher)
        value = tl.load(values + kept + column, seen, 0.0)
        result *= fade[:, None]
        result = tl.dot(weights.to(value.dtype), value, result, input_precision="ieee")
        top, total = higher, total * fade + tl.sum(weights, 1)
    tl.store(out + at, result / total[:, None], real)


@dataclass(frozen=True)
class Attention:
    """Of one layer."""

    keys: Tensor  # [places, key heads, head size]
    values: Tensor
    scales: Tensor  # of the scores, by the query's position
    angles: tuple[Tensor, Tensor] | None  # cosines and sines, [positions, head size / 2]
    norms: tuple[Any, Any] | None  # of queries and of keys
    window: int | None

    def __call__(self, qkv: Tensor, table: Tensor) -> Tensor:
        count, (_, key_heads, size) = len(qkv), self.keys.shape
        heads = qkv.shape[1] // size - 2 * key_heads
        queries, out = qkv.new_empty(count, heads * size), qkv.new_empty(count, heads * size)
        weights = [each.weight for each in self.norms] if self.norms else (None, None)
        epsilon = float(self.norms[0].variance_epsilon) if self.norms else 0.0
        block, group = max(16, triton.next_power_of_2(size)), heads // key_heads
        _rotate[(-(-count * (heads + 2 * key_heads) // _LINES),)](
            qkv, table, *(self.angles or (None, None)), *weights, queries, self.keys, self.values,
            count, epsilon, heads, key_heads, size // 2, _LINES, block // 2, num_warps=8,
        )  # fmt: skip
        _attend[(count * key_heads,)](
            queries, table, self.scales, self.keys, self.values, out, self.window or _NO_WINDOW,
            group, key_heads, size, max(16, triton.next_power_of_2(group)), block, _POSITIONS,
            num_warps=2, num_stages=2,
        )  # fmt: skip
        return out
