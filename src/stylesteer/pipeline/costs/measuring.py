"""Measure this machine's rates."""

import time
from collections.abc import Callable
from typing import SupportsFloat

from stylesteer.base.errors import UserError


def measured_gflops() -> float:
    """Of one core."""
    import torch

    torch.set_num_threads(1)
    return _rate("cpu", "float32", 2048) / 1e9


def measured_tflops() -> float:
    import torch

    _require_gpu("--tflops")
    half = torch.cuda.is_bf16_supported(including_emulation=False)
    return _rate("cuda", "bfloat16" if half else "float32", 8192) / 1e12


def measured_bandwidth() -> float:
    """Of a GPU's memory, in GB/s."""
    import torch

    _require_gpu("--bandwidth")
    numbers = torch.ones(1 << 29, device="cuda")  # far more than its caches hold
    return numbers.nbytes / _seconds(numbers.sum) / 1e9


def _require_gpu(option: str) -> None:
    import torch

    if not torch.cuda.is_available():
        raise UserError(f"torch cannot use this machine's GPU. State its rate with {option}.")


def _rate(device: str, dtype: str, size: int) -> float:
    import torch

    matrix = torch.randn(size, size, device=device, dtype=getattr(torch, dtype))
    return 2 * size**3 / _seconds(lambda: (matrix @ matrix)[0, 0])


def _seconds(work: Callable[[], SupportsFloat]) -> float:
    """The best of ten."""
    times = []
    for _ in range(10):
        start = time.perf_counter()
        float(work())  # Reading a value waits for the device.
        times.append(time.perf_counter() - start)
    return min(times)
