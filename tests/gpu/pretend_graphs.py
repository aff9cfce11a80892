"""CUDA graphs on a CPU. As on a GPU, a replay repeats the recorded launches with the recorded
arguments, and none of the Python that made them."""

import gc
from contextlib import contextmanager
from unittest import mock

import torch
from interpreter import DEVICE
from torch.utils._python_dispatch import TorchDispatchMode
from triton.runtime.interpreter import InterpretedFunction

from stylesteer.engine.backends.cuda import graphs

_OF_THE_HOST = ("_local_scalar_dense", "item", "is_nonzero", "lift_fresh", "nonzero", "_to_copy")


def launches(operation):
    name = operation.overloadpacket.__name__
    return not operation.is_view and "empty" not in name


class Graph(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.work, self.replays = [], 0

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        keywords, name = keywords or {}, operation.overloadpacket.__name__
        assert name not in _OF_THE_HOST, f"{name} cannot be captured"
        result = operation(*arguments, **keywords)
        if launches(operation):
            self.work.append(lambda: result.copy_(operation(*arguments, **keywords)))
        elif "empty" in name:
            self.work.append(lambda: result.fill_(torch.nan))
        return result

    def replay(self):
        self.replays += 1
        for each in self.work:
            each()


@contextmanager
def pretended():
    """Yields the graphs that are captured. With a GPU they are real, and it yields None."""
    if DEVICE == "cuda":
        yield None
        return
    captured, run = [], InterpretedFunction.run

    @contextmanager
    def capture(graph, **options):
        def record(kernel, *arguments, **keywords):
            graph.work.append(lambda: run(kernel, *arguments, **keywords))

        assert not gc.isenabled(), "the collector could destroy an older graph"
        captured.append(graph)
        with graph, mock.patch.object(InterpretedFunction, "run", record):
            yield

    with (
        mock.patch.multiple(torch.cuda, CUDAGraph=Graph, graph=capture, Stream=object),
        mock.patch.object(graphs, "can_capture", lambda device: True),
    ):
        yield captured
