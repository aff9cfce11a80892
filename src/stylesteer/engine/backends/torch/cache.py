"""The keys and values of the rows in flight.

Tokens are regrouped by row, to attend to the row's own cache, and by prefix, to attend to the
single copy of the prompt's start that many rows share. The two results are then merged by their
softmax normalisers, which is exact.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from torch import Tensor

from stylesteer.engine.arrays import DeviceArray, Ints
from stylesteer.engine.backends.torch.view import View


class Scoring(NamedTuple):
    scale: float
    window: int | None = None
    softcap: float | None = None


@dataclass(frozen=True)
class Packing:
    """Where one forward pass writes its tokens' keys and values, and what they attend to.

    The arrays have an entry for each token. It sees its prefix, the columns of its slot that are
    below its offset, and itself.
    """

    cache: "Cache"
    prefix_cache: "Cache"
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


class Cache:
    """Keys and values for `slots` sequences of up to `capacity` tokens, allocated once."""

    def __init__(self, slots: int, capacity: int) -> None:
        self.slots, self.capacity = slots, max(1, capacity)
        self._layers: dict[int, Tensor] = {}

    def layer(self, index: int, key: Tensor) -> Tensor:
        """[2, slots, key heads, capacity, head size], on the device of the layer's `key`."""
        if index not in self._layers:
            self._layers[index] = self._allocated(key)
        return self._layers[index]

    def move(self, sources: list[int], targets: list[int], length: int) -> None:
        indices = DeviceArray(np.array([sources, targets]))
        for store in self._layers.values():
            source, target = indices.on(store.device)
            used = store[:, :, :, :length]
            used[:, target] = used[:, source]

    def attend(
        self, layer: int, inputs: list[Tensor], packing: Packing, scoring: Scoring
    ) -> Tensor:
        """`inputs` are the queries, keys and values, [1, heads, tokens, head size]. The last two
        are stored. The output is [1, tokens, heads, head size]."""
        (query, key, value), (scale, window, softcap) = inputs, scoring
        store = self.layer(layer, key)
        slots, columns = packing.places.on(key.device)[:2]
        store[0, slots, :, columns] = key[0].transpose(0, 1)
        store[1, slots, :, columns] = value[0].transpose(0, 1)

        query = (query[0].transpose(0, 1).contiguous() * scale).unflatten(1, (key.shape[1], -1))
        output, normaliser = packing.own.attend(query, store, window, softcap)
        if packing.prefix:
            store = packing.prefix_cache.layer(layer, key)
            other, other_normaliser = packing.prefix.attend(query, store, window, softcap)
            output = output.lerp(other, (other_normaliser - normaliser).sigmoid().to(output.dtype))
        return output.flatten(1, 2)[None]

    def _allocated(self, key: Tensor) -> Tensor:
        return key.new_zeros(2, self.slots, key.shape[1], self.capacity, key.shape[3])
