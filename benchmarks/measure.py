"""Clocks and counts that the benchmarks share."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import torch

from stylesteer.engine.request import Completion, Request
from stylesteer.models.language_model import LanguageModel

T = TypeVar("T")
Line = tuple[str, str, str, str]  # measure, target, measured, detail


def timed(work: Callable[[], T]) -> tuple[T, float]:
    def now() -> float:
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        return time.perf_counter()

    start = now()
    return work(), now() - start


def matmul_rate(device: torch.device, dtype: torch.dtype, size: int | None = None) -> float:
    """FLOP/s of the best of ten large square products: the most that this machine gives torch."""
    size = size or (8192 if device.type == "cuda" else 2048)
    matrix = torch.randn(size, size, device=device, dtype=dtype)
    out = torch.empty_like(matrix)
    seconds = min(timed(lambda: torch.mm(matrix, matrix, out=out))[1] for _ in range(10))
    return 2 * size**3 / seconds


def token_flops(model: LanguageModel) -> int:
    """Of one token through the blocks' weight matrices. Attention scores are not counted."""
    weights = (each for block in model.blocks for each in block.parameters() if each.ndim == 2)
    return 2 * sum(each.numel() for each in weights)


def needed_flops(
    model: LanguageModel,
    requests: Sequence[Request],
    completions: Sequence[Completion],
    heads: int = 1,
) -> int:
    """Each prefix once, every other token once, and `heads` head products for each new token."""
    new = sum(len(each.tokens) for each in completions)
    read = sum(len(prefix.tokens) for prefix in {request.prefix for request in requests})
    read += sum(len(request.own) for request in requests) + new - len(requests)
    return read * token_flops(model) + new * heads * 2 * model.head.weight.numel()


def peak_bytes() -> int:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Linux's ru_maxrss would include the parent's peak.
    return status_bytes("VmHWM")


def status_bytes(field: str) -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def alone(work: Callable[..., T], *arguments: Any) -> T:
    """In a new process, since a process's peak memory never falls."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()
