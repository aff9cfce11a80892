"""Attention over packed tokens, plugged into transformers' own model code.

The model sees one long row of real tokens, so none of its matrix products meets padding. Only
here are tokens regrouped: by row, to attend to the row's own cache, and by prefix, to attend to
the single copy of the prompt's start that many rows share. The two results are then merged by
their softmax normalisers, which is exact. On a CPU, one kernel does all this without regrouping.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import AttentionInterface

from stylesteer.engine.cache import Cache, DeviceArray, takes_kernel
from stylesteer.models import kernels
from stylesteer.models.language_model import LanguageModel

Ints = NDArray[np.int64]

_NAME = "stylesteer"
# Finite, so that a query with nothing to see gets no weight instead of NaN.
_HIDDEN = -1e30


class View:
    """What each packed token may see of one cache.

    Token t looks at slot `slots[t]`, at the columns below `limits[t]` and at `own[t]` if given.
    `offsets[t]` is its position counted from that slot's first column.
    """

    def __init__(self, slots: Ints, limits: Ints, offsets: Ints, own: Ints | None = None) -> None:
        self._slots = slice(int(slots.min()), int(slots.max()) + 1)
        self._span = int(limits.max() if own is None else own.max() + 1)
        groups = slots - self._slots.start
        counts = np.bincount(groups)
        self._grid = (len(counts), int(counts.max()))  # slots x the most tokens of any slot

        order = np.argsort(groups, kind="stable")
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order)) - np.repeat(counts.cumsum() - counts, counts)
        cells = groups * self._grid[1] + rank
        tokens = np.zeros(self._grid[0] * self._grid[1], np.int64)
        tokens[cells] = np.arange(len(cells))
        in_place = np.array_equal(tokens, np.arange(len(cells)))
        self._regroup = None if in_place else (DeviceArray(tokens), DeviceArray(cells))

        columns = np.arange(self._span)
        self._visible = columns < limits[tokens, None]
        self._distance = offsets[tokens, None] - columns
        if own is not None:
            self._visible |= columns == own[tokens, None]
        self._biases: dict[int | None, DeviceArray] = {}

    def _bias(self, window: int | None) -> DeviceArray:
        if window not in self._biases:
            visible = self._visible & (self._distance < window) if window else self._visible
            bias = np.where(visible, np.float32(0), np.float32(_HIDDEN))
            self._biases[window] = DeviceArray(bias.reshape(self._grid[0], 1, self._grid[1], 1, -1))
        return self._biases[window]

    def attend(
        self, query: Tensor, store: Tensor, window: int | None, softcap: float | None
    ) -> tuple[Tensor, Tensor]:
        """The attention output and the log of its normaliser.

        `query` and the output are [tokens, key heads, queries per key head, head size].
        """
        device, (groups, width) = query.device, self._grid
        _, heads, shared, size = query.shape
        keys, values = store[:, self._slots, :, : self._span]
        if self._regroup:
            query = query.index_select(0, self._regroup[0].on(device))
        query = query.view(groups, width, heads, shared, size).transpose(1, 2)
        scores = (query.reshape(groups, heads, -1, size) @ keys.mT).float()
        if softcap:
            scores = scores.div_(softcap).tanh_().mul_(softcap)
        scores.view(groups, heads, width, shared, -1).add_(self._bias(window).on(device))
        weights = scores.softmax(-1)
        # Read off the largest weight, which spares a second pass of exponentials.
        normaliser = scores.amax(-1, keepdim=True) - weights.amax(-1, keepdim=True).log()
        output = weights.to(values.dtype) @ values

        def packed(grid: Tensor) -> Tensor:
            grid = grid.view(groups, heads, width, shared, -1).transpose(1, 2).flatten(0, 1)
            return grid.index_select(0, self._regroup[1].on(device)) if self._regroup else grid

        return packed(output), packed(normaliser)


@dataclass(frozen=True)
class Packing:
    """Where one forward pass writes its tokens' keys and values, and what they attend to.

    The arrays have an entry for each token. It sees its prefix, the columns of its slot that are
    below its offset, and itself.
    """

    cache: Cache
    prefix_cache: Cache
    slots: Ints
    columns: Ints  # where it is written
    offsets: Ints  # its position after the prefix
    prefixes: Ints  # the slot of its prefix
    starts: Ints  # the length of its prefix

    @cached_property
    def places(self) -> DeviceArray:
        arrays = self.slots, self.columns, self.offsets, self.prefixes, self.starts
        return DeviceArray(np.stack(arrays, dtype=np.int64))

    @cached_property
    def own(self) -> View:
        return View(self.slots, self.offsets, self.offsets, own=self.columns)

    @cached_property
    def prefix(self) -> View | None:
        if not self.starts.any():
            return None
        return View(self.prefixes, self.starts, self.starts + self.offsets)


def attention(
    module: Any,
    query: Tensor,  # [1, heads, tokens, head size]
    key: Tensor,
    value: Tensor,
    attention_mask: None = None,
    *,
    packing: Packing,
    scaling: float,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **unused: Any,
) -> tuple[Tensor, None]:
    store, places = packing.cache.layer(module.layer_idx, key), packing.places.on(key.device)
    if takes_kernel(key):
        shared = packing.prefix_cache.layer(module.layer_idx, key)
        settings = sliding_window or 0, float(scaling), float(softcap or 0)
        return _by_kernel([query, key, value], places, store, shared, settings), None
    slots, columns = places[:2]
    store[0, slots, :, columns] = key[0].transpose(0, 1)
    store[1, slots, :, columns] = value[0].transpose(0, 1)

    query = (query[0].transpose(0, 1).contiguous() * scaling).unflatten(1, (key.shape[1], -1))
    output, normaliser = packing.own.attend(query, store, sliding_window, softcap)
    if packing.prefix:
        store = packing.prefix_cache.layer(module.layer_idx, key)
        other, other_normaliser = packing.prefix.attend(query, store, sliding_window, softcap)
        output = output.lerp(other, (other_normaliser - normaliser).sigmoid().to(output.dtype))
    return output.flatten(1, 2)[None], None


def _by_kernel(
    inputs: list[Tensor], places: Tensor, own: Tensor, shared: Tensor, settings: tuple[float, ...]
) -> Tensor:
    inputs = [
        each if each.stride(3) == 1 and each.dtype == torch.float32 else each.float().contiguous()
        for each in inputs
    ]
    strides = [stride for each in inputs for stride in each.stride()[1:3]]
    (_, heads, tokens, size), (_, slots, key_heads, capacity, padded) = inputs[0].shape, own.shape
    output = inputs[0].new_empty(1, tokens, heads, size)
    arguments: list[Any] = [*inputs, *strides, tokens, heads, key_heads, size, padded, places]
    arguments += [own, slots, capacity, shared, shared.shape[1], shared.shape[3]]
    kernels.run("attend", *arguments, own.dtype == torch.float16, *settings, output)
    return output


AttentionInterface.register(_NAME, attention)


@contextmanager
def packed_attention(model: LanguageModel) -> Iterator[None]:
    config = model.decoder.config
    before = config._attn_implementation
    config._attn_implementation = _NAME
    try:
        yield
    finally:
        config._attn_implementation = before
