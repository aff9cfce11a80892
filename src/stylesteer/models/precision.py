"""Which number format a model computes in."""

import os

import torch

from stylesteer.models import kernels


def default_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    wanted = os.environ.get("STYLESTEER_NO_MPS") != "1"
    return "mps" if wanted and torch.backends.mps.is_available() else "cpu"


def resolve_dtype(dtype: str) -> str:
    """What `auto` or `fastest` stands for on this machine."""
    if dtype not in ("auto", "fastest"):
        return dtype
    if torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bfloat16"
    if dtype == "auto" or default_device() != "cpu":
        return "float32"
    return "int8" if kernels.available() else fastest_float()


def fastest_float() -> str:
    if default_device() != "cpu":
        return resolve_dtype("auto")
    return "bfloat16" if _cpu_has_bfloat16() else "float32"


def scores_in_bfloat16(dtype: str) -> bool:
    """With `fastest`, scorers use bfloat16 where the hardware has it. int8 is too coarse."""
    return dtype == "fastest" and fastest_float() == "bfloat16"


def _cpu_has_bfloat16() -> bool:
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16", "bf16")))
