"""Turn a loaded network into int8, by way of a cached file of its converted weights.

transformers maps a checkpoint without reading it, and so is the file mapped. A second load
therefore reads only the integers, and jobs on one machine share them.
"""

import ctypes
import math
import mmap
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from stylesteer.base.storage import digest
from stylesteer.models import int8, kernels
from stylesteer.models.caching import cached_file
from stylesteer.models.int8 import PANEL, Int8Linear, padded
from stylesteer.models.tensor_sketch import Original


def to_int8(network: Any, revision: str) -> None:
    """In place. `revision` identifies its weights. Embeddings stay as they are stored, and all else
    that is not a linear layer becomes float32."""
    layers = dict(_layers(network))
    embeddings = [each for each in network.modules() if isinstance(each, nn.Embedding)]
    kept = {each.weight for each in embeddings}

    def write(path: Path) -> None:
        with path.open("wb") as file:
            for layer in layers.values():
                summary = Original.of(layer.weight).numbers()
                # Balancing lowers the error of the other layers, and raises the head's.
                packed = int8.pack(_matrix(layer), layer is not network.get_output_embeddings())
                for part in (*packed, torch.from_numpy(summary)):
                    file.write(part.numpy().data)
                if layer.weight not in kept:
                    _release(layer.weight)

    name = digest([revision, [*layers]])
    sources = [*kernels.SOURCES, Path(__file__), Path(int8.__file__)]
    version = digest([each.read_text("utf-8") for each in sources])
    with torch.no_grad(), cached_file("int8", name, version, write) as path:
        stored = torch.from_numpy(np.memmap(path, np.uint8, "c"))
    for place, layer in layers.items():
        shape, parts = _matrix(layer).shape, []
        for size, dtype in _layout(shape[0], shape[1]):
            count = math.prod(size) * dtype.itemsize
            parts.append(stored[:count].view(dtype).view(size))
            stored = stored[count:]
        converted: Any = Int8Linear((shape[0], shape[1]), parts[:-1], layer.bias)
        converted.original = Original.read(parts[-1].numpy(), min(shape))
        network.set_submodule(place, converted.eval())
    for parameter in set(network.parameters()) - kept:
        parameter.data = parameter.data.float()
    for each in embeddings:
        each.register_forward_hook(lambda module, inputs, output: output.float())


def _layers(network: nn.Module) -> Iterator[tuple[str, Any]]:
    """The linear layers to convert. Adapters other than plain LoRA need theirs in floats."""
    adapted: tuple[str, ...] = ()
    for name, module in network.named_modules():
        if hasattr(module, "base_layer"):
            adapted += (f"{name}.",)
            if getattr(module, "lora_variant", None) != {}:
                continue
            name, module = f"{name}.base_layer", module.get_submodule("base_layer")
        elif name.startswith(adapted):
            continue
        if type(module) in (nn.Linear, Conv1D):
            yield name, module


def _matrix(layer: Any) -> Tensor:
    """[outputs, inputs]. GPT-2 stores it the other way round."""
    return layer.weight.T if isinstance(layer, Conv1D) else layer.weight


def _layout(outputs: int, inputs: int) -> list[tuple[tuple[int, ...], torch.dtype]]:
    outputs, inputs = padded(outputs), padded(inputs)
    return [
        ((outputs // PANEL, inputs // 4, PANEL, 4), torch.int8),
        ((outputs,), torch.float32),
        ((outputs,), torch.int32),
        ((inputs,), torch.float32),
        ((Original.SIZE,), torch.float32),
    ]


def _release(weights: Tensor) -> None:
    """Give back the pages that were read. Otherwise the whole checkpoint would stay in memory,
    since its tensors share one mapping."""
    if sys.platform == "linux" and weights.is_contiguous() and _is_mapped(weights.data_ptr()):
        start = weights.data_ptr() + -weights.data_ptr() % mmap.PAGESIZE
        size = (weights.data_ptr() + weights.nbytes - start) // mmap.PAGESIZE * mmap.PAGESIZE
        if size > 0:
            ctypes.CDLL(None).madvise(*map(ctypes.c_size_t, (start, size)), mmap.MADV_DONTNEED)


def _is_mapped(address: int) -> bool:
    """Whether a file backs this address. Only then can released pages be read again."""
    lines = Path("/proc/self/maps").read_text(errors="replace").splitlines()
    spans = (line.split()[0].split("-") for line in lines if line.split()[4] != "0")
    return any(int(first, 16) <= address < int(last, 16) for first, last in spans)
