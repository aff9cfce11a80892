"""Measure this machine's rates."""

import time

from stylesteer.base.errors import UserError


def measured_gflops() -> float:
    """Of one core."""
    import torch

    torch.set_num_threads(1)
    return _rate("cpu", "float32", 2048) / 1e9


def measured_tflops() -> float:
    import torch

    if not torch.cuda.is_available():
        raise UserError("torch cannot use this machine's GPU. State its rate with --tflops.")
    half = torch.cuda.is_bf16_supported(including_emulation=False)
    return _rate("cuda", "bfloat16" if half else "float32", 8192) / 1e12


def _rate(device: str, dtype: str, size: int) -> float:
    """The best of ten products."""
    import torch

    matrix, times = torch.randn(size, size, device=device, dtype=getattr(torch, dtype)), []
    for _ in range(10):
        start = time.perf_counter()
        (matrix @ matrix)[0, 0].item()  # Reading a value waits for the device.
        times.append(time.perf_counter() - start)
    return 2 * size**3 / min(times)
