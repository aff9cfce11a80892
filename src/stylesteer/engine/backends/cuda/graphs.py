"""Replay a small pass as one CUDA graph: launching its kernels takes longer than running them."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from stylesteer.engine.arrays import Ints

# A pass is padded to one of these. They are few, since capturing costs about two passes.
SIZES = (4, 16, 64, 128, 256)


def can_capture(device: torch.device) -> bool:
    return device.type == "cuda"


class Graphs:
    def __init__(
        self, run: Callable[[Tensor, int], Tensor], padding: Ints, device: torch.device
    ) -> None:
        """`padding` is the entry of a token that disturbs no row."""
        self._run, self._padding, self._device = run, padding, device
        self._tables: dict[int, Tensor] = {}
        self._graphs: dict[int, tuple[torch.cuda.CUDAGraph, Tensor]] = {}

    def take(self, count: int) -> bool:
        return count <= SIZES[-1] and can_capture(self._device)

    def __call__(self, entries: Ints) -> tuple[Tensor, Tensor]:
        """The table on the device, and the states."""
        count = len(entries)
        size = next(each for each in SIZES if each >= count)
        padded = torch.from_numpy(np.vstack([entries, np.tile(self._padding, (size - count, 1))]))
        if size not in self._tables:
            # The first pass compiles and loads the kernels, which cannot be done while capturing.
            table = self._tables[size] = padded.to(self._device, non_blocking=True)
            return table[:count], self._run(table, size)[:count]
        table = self._tables[size].copy_(padded, non_blocking=True)
        if size not in self._graphs:
            with _capturing() as graph:
                self._graphs[size] = graph, self._run(table, size)
        graph, states = self._graphs[size]
        graph.replay()
        return table[:count], states[:count].clone()


@contextmanager
def _capturing() -> Iterator[torch.cuda.CUDAGraph]:
    """With no garbage collection. A failed request's traceback may still hold its graphs, and to
    destroy one during a capture makes that fail."""
    graph, stream, collecting = torch.cuda.CUDAGraph(), torch.cuda.Stream(), gc.isenabled()
    gc.disable()
    try:
        with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
            yield graph
    finally:
        if collecting:
            gc.enable()
