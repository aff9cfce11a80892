"""Attention over packed tokens, plugged into transformers' own model code.

The model sees one long row of real tokens, so none of its matrix products meets padding. Only
here are tokens regrouped: by row, to attend to the row's own cache, and by prefix, to attend to
the single copy of the prompt's start that many rows share. The two results are then merged by
their softmax normalisers, which is exact.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import AttentionInterface

from stylesteer.models.language_model import LanguageModel

Ints = NDArray[np.int64]

_NAME = "stylesteer"
# Finite, so that a query with nothing to see gets no weight instead of NaN.
_HIDDEN = -1e30


class Cache:
    """Keys and values for `slots` sequences of up to `capacity` tokens, allocated once."""

    def __init__(self, slots: int, capacity: int) -> None:
        self.slots, self.capacity = slots, capacity
        self._layers: dict[int, Tensor] = {}

    def layer(self, index: int, key: Tensor) -> Tensor:
        """[2, slots, key heads, capacity, head size], on the device of the layer's `key`."""
        if index not in self._layers:
            _, heads, _, size = key.shape
            self._layers[index] = _zeros((2, self.slots, heads, self.capacity, size), key)
        return self._layers[index]

    def move(self, sources: list[int], targets: list[int], length: int) -> None:
        indices = DeviceArray(np.array([sources, targets]))
        for store in self._layers.values():
            source, target = indices.on(store.device)
            used = store[:, :, :, :length]
            used[:, target] = used[:, source]


def _zeros(shape: tuple[int, ...], like: Tensor) -> Tensor:
    if not like.is_cpu:
        return like.new_zeros(shape)
    # NumPy asks for huge pages, which are several times quicker to touch for the first time.
    raw = np.zeros((*shape[:-1], shape[-1] * like.element_size()), np.uint8)
    return torch.from_numpy(raw).view(like.dtype)


class DeviceArray:
    """An array that is copied to each device once, however many layers use it."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array
        self._copies: dict[torch.device, Tensor] = {}

    def on(self, device: torch.device) -> Tensor:
        if device not in self._copies:
            self._copies[device] = torch.from_numpy(self._array).to(device)
        return self._copies[device]


class View:
    """What each packed token may see of one cache.

    Token t looks at slot `slots[t]`, at the columns below `limits[t]` and at `own[t]` if given.
    `offsets[t]` is its position counted from that slot's first column.
    """

    def __init__(
        self, cache: Cache, slots: Ints, limits: Ints, offsets: Ints, own: Ints | None = None
    ) -> None:
        self.cache = cache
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
    """Where one forward pass writes its tokens' keys and values, and what they attend to."""

    cells: DeviceArray  # [2, tokens]: slot and column in `own.cache`
    own: View
    prefix: View | None


def _attention(
    module: Any,
    query: Tensor,  # [1, heads, tokens, head size]
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    packing: Packing,
    scaling: float,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **unused: Any,
) -> tuple[Tensor, None]:
    store = packing.own.cache.layer(module.layer_idx, key)
    slots, columns = packing.cells.on(key.device)
    store[0, slots, :, columns] = key[0].transpose(0, 1)
    store[1, slots, :, columns] = value[0].transpose(0, 1)

    query = (query[0].transpose(0, 1).contiguous() * scaling).unflatten(1, (key.shape[1], -1))
    output, normaliser = packing.own.attend(query, store, sliding_window, softcap)
    if packing.prefix:
        store = packing.prefix.cache.layer(module.layer_idx, key)
        other, other_normaliser = packing.prefix.attend(query, store, sliding_window, softcap)
        output = output.lerp(other, (other_normaliser - normaliser).sigmoid().to(output.dtype))
    return output.flatten(1, 2)[None], None


AttentionInterface.register(_NAME, _attention)


@contextmanager
def packed_attention(model: LanguageModel) -> Iterator[None]:
    config = model.decoder.config
    before = config._attn_implementation
    config._attn_implementation = _NAME
    try:
        yield
    finally:
        config._attn_implementation = before
