"""A cache that one kernel writes and attends to, with no regrouping of the tokens."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from stylesteer.engine.backends.torch.cache import Cache, Packing, Scoring
from stylesteer.models import kernels

# The kernel keeps keys in blocks of up to this many positions, and pads a head's size to it.
_BLOCK = 16


class KernelCache(Cache):
    """With `half`, the kernel keeps keys and values in float16."""

    def __init__(self, slots: int, capacity: int, half: bool) -> None:
        super().__init__(slots, _whole_blocks(capacity))
        self._half = half

    def move(self, sources: list[int], targets: list[int], length: int) -> None:
        super().move(sources, targets, _whole_blocks(length))

    def attend(
        self, layer: int, inputs: list[Tensor], packing: Packing, scoring: Scoring
    ) -> Tensor:
        if not _takes_kernel(key := inputs[1]):
            return super().attend(layer, inputs, packing, scoring)
        own, shared = self.layer(layer, key), packing.prefix_cache.layer(layer, key)
        inputs = [
            e if e.stride(3) == 1 and e.dtype == torch.float32 else e.float().contiguous()
            for e in inputs
        ]
        strides = [stride for each in inputs for stride in each.stride()[1:3]]
        (_, heads, tokens, size), (_, slots, key_heads, capacity, padded) = (
            inputs[0].shape,
            own.shape,
        )
        output, places = inputs[0].new_empty(1, tokens, heads, size), packing.places.on(key.device)
        arguments: list[Any] = [*inputs, *strides, tokens, heads, key_heads, size, padded, places]
        arguments += [own, slots, capacity, shared, shared.shape[1], shared.shape[3]]
        settings = scoring.window or 0, float(scoring.scale), float(scoring.softcap or 0)
        kernels.run("attend", *arguments, own.dtype == torch.float16, *settings, output)
        return output

    def _allocated(self, key: Tensor) -> Tensor:
        (_, heads, _, size), dtype = key.shape, key.dtype
        if _takes_kernel(key):
            size, dtype = _whole_blocks(size), torch.float16 if self._half else dtype
        shape = 2, self.slots, heads, self.capacity, size
        # NumPy asks for huge pages, which are several times quicker to touch for the first time.
        raw = np.zeros(np.prod(shape) * dtype.itemsize + 64, np.uint8)
        start = (
            -raw.ctypes.data % 64
        )  # A vector that straddles two cache lines takes twice as long.
        return torch.from_numpy(raw[start : start - 64]).view(dtype).view(shape)


def _takes_kernel(key: Tensor) -> bool:
    return key.dtype == torch.float32 and kernels.available()


def _whole_blocks(count: int) -> int:
    return max(1, -(-count // _BLOCK)) * _BLOCK
