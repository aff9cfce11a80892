"""Matrix products whose rows do not depend on each other.

cuBLAS picks its algorithm by the number of rows, and for few it splits a sum between blocks. Here
one block takes each whole sum, in the same steps whatever the size of its tile.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor, nn

from stylesteer.engine.adapters import Factors

_STEP = 64  # terms of a sum that are added at a time; half as many in float32
_GROUP = tl.constexpr(8)  # tiles of rows that run together, so that weights are read from L2


class Tile(NamedTuple):
    rows: int  # 64 or more, so that a card uses the same instruction for every tile
    columns: int
    warps: int
    stages: int


# By the most rows that each is for. They fit the 99 kB of shared memory of the smallest cards.
TILES = {64: Tile(64, 32, 4, 6), 512: Tile(64, 128, 4, 4)}
_LARGEST, _LARGEST_ADAPTED = Tile(128, 256, 8, 3), Tile(128, 128, 8, 3)
_FLOAT32 = Tile(64, 64, 4, 3)


@triton.jit(do_not_specialize=["count"])
def _product(
    inputs, first, second, third, bias, down, up, out, count, first_width, second_width,
    third_width, depth, EVEN: tl.constexpr, RANK: tl.constexpr, ROWS: tl.constexpr,
    COLUMNS: tl.constexpr, STEP: tl.constexpr,
):  # fmt: skip
    second_tile = (first_width + COLUMNS - 1) // COLUMNS
    third_tile = second_tile + (second_width + COLUMNS - 1) // COLUMNS
    together = _GROUP * (third_tile + (third_width + COLUMNS - 1) // COLUMNS)
    group, member = tl.program_id(0) // together * _GROUP, tl.program_id(0) % together
    height = tl.minimum((count + ROWS - 1) // ROWS - group, _GROUP)
    tile = member // height
    if tile < second_tile:
        weight, width, left, part = first, first_width, 0, 0
    elif tile < third_tile:
        weight, width, left, part = second, second_width, first_width, 1
        tile -= second_tile
    else:
        weight, width, left, part = third, third_width, first_width + second_width, 2
        tile -= third_tile

    row = ((group + member % height) * ROWS + tl.arange(0, ROWS))[:, None]
    column, term = (tile * COLUMNS + tl.arange(0, COLUMNS))[None, :], tl.arange(0, STEP)
    inputs += row.to(tl.int64) * depth + term[None, :]
    weight += column.to(tl.int64) * depth + term[:, None]
    total = tl.full([ROWS, COLUMNS], 0, tl.float32)
    if RANK > 0:
        down += (part * RANK + tl.arange(0, RANK)[None, :]) * depth + term[:, None]
        low = tl.full([ROWS, RANK], 0, tl.float32)
    for start in range(0, depth, STEP):
        inside = term < (STEP if EVEN else depth - start)
        x = tl.load(inputs + start, (row < count) & inside[None, :], 0.0)
        w = tl.load(weight + start, (column < width) & inside[:, None], 0.0)
        total = tl.dot(x, w, total, input_precision="ieee")
        if RANK > 0:
            a = tl.load(down + start, inside[:, None], 0.0)
            low = tl.dot(x, a, low, input_precision="ieee")
    if RANK > 0:
        b = tl.load(up + (left + column) * RANK + tl.arange(0, RANK)[:, None], column < width, 0.0)
        total = tl.dot(low.to(b.dtype), b, total, input_precision="ieee")
    if bias is not None:
        total += tl.load(bias + left + column, column < width, 0.0).to(tl.float32)
    out += row.to(tl.int64) * (first_width + second_width + third_width) + left + column
    tl.store(out, total, (row < count) & (column < width))


class Product:
    """Up to three linear layers with one input, and their adapters, in one launch.

    Their outputs lie side by side. The weights are read where the model has them.
    """

    def __init__(self, layers: Sequence[nn.Linear], adapter: Factors | None = None) -> None:
        spare, like = 3 - len(layers), layers[0].weight
        self._weights = [each.weight for each in layers] + [like] * spare
        self._widths = [len(each.weight) for each in layers] + [0] * spare
        self._bias = self._down = self._up = None
        if any(each.bias is not None for each in layers):
            biases = (like.new_zeros(len(e.weight)) if e.bias is None else e.bias for e in layers)
            self._bias = torch.cat([*biases])
        factors = {n: adapter[each] for n, each in enumerate(layers) if adapter and each in adapter}
        self._rank = max((max(16, len(up)) for _, up in factors.values()), default=0)
        if factors:
            self._rank = triton.next_power_of_2(self._rank)
            downs = torch.zeros(len(layers), self._rank, like.shape[1], dtype=like.dtype)
            ups = torch.zeros(sum(self._widths), self._rank, dtype=like.dtype)
            for part, (down, up) in factors.items():
                downs[part, : len(up)] = down.T
                ups.split(self._widths)[part][:, : len(up)] = up.T
            self._down, self._up = downs.to(like.device), ups.to(like.device)

    def __call__(self, inputs: Tensor) -> Tensor:
        """`inputs` are contiguous, [rows, width]."""
        (count, depth), widths = inputs.shape, self._widths
        if inputs.dtype == torch.float32:
            tile, step = _FLOAT32, _STEP // 2
        else:
            largest = _LARGEST_ADAPTED if self._rank else _LARGEST
            tile, step = next((e for most, e in TILES.items() if count <= most), largest), _STEP
        out = inputs.new_empty(count, sum(widths))
        tiles = -(-count // tile.rows) * sum(-(-each // tile.columns) for each in widths)
        _product[(tiles,)](
            inputs, *self._weights, self._bias, self._down, self._up, out, count, *widths, depth,
            depth % step == 0, self._rank, tile.rows, tile.columns, step,
            num_warps=tile.warps, num_stages=tile.stages,
        )  # fmt: skip
        return out
