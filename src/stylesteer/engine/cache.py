"""The keys and values of the rows in flight."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stylesteer.models import kernels

# The kernel keeps keys in blocks of up to this many positions, and pads a head's size to it.
_BLOCK = 16


def takes_kernel(key: Tensor) -> bool:
    return key.is_cpu and key.dtype == torch.float32 and kernels.available()


class Cache:
    """Keys and values for `slots` sequences of up to `capacity` tokens, allocated once.

    With `half`, the kernel keeps them in float16.
    """

    def __init__(self, slots: int, capacity: int, half: bool = False) -> None:
        self.slots, self.capacity, self._half = slots, _whole_blocks(capacity), half
        self._layers: dict[int, Tensor] = {}

    def layer(self, index: int, key: Tensor) -> Tensor:
        """[2, slots, key heads, capacity, head size], on the device of the layer's `key`."""
        if index not in self._layers:
            (_, heads, _, size), dtype = key.shape, key.dtype
            if takes_kernel(key):
                size, dtype = _whole_blocks(size), torch.float16 if self._half else dtype
            shape = 2, self.slots, heads, self.capacity, size
            self._layers[index] = _zeros(shape, dtype) if key.is_cpu else key.new_zeros(shape)
        return self._layers[index]

    def move(self, sources: list[int], targets: list[int], length: int) -> None:
        indices = DeviceArray(np.array([sources, targets]))
        for store in self._layers.values():
            source, target = indices.on(store.device)
            used = store[:, :, :, : _whole_blocks(length)]
            used[:, target] = used[:, source]


def _whole_blocks(count: int) -> int:
    return max(1, -(-count // _BLOCK)) * _BLOCK


def _zeros(shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
    # NumPy asks for huge pages, which are several times quicker to touch for the first time.
    raw = np.zeros(np.prod(shape) * dtype.itemsize + 64, np.uint8)
    start = -raw.ctypes.data % 64  # A vector that straddles two cache lines takes twice as long.
    return torch.from_numpy(raw[start : start - 64]).view(dtype).view(shape)


class DeviceArray:
    """An array that is copied to each device once, however many layers use it."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array
        self._copies: dict[torch.device, Tensor] = {}

    def on(self, device: torch.device) -> Tensor:
        if device not in self._copies:
            self._copies[device] = torch.from_numpy(self._array).to(device)
        return self._copies[device]
