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
    if kernels.available():
        return "int8"
    has = torch.cpu.get_capabilities()
    return "bfloat16" if any(map(has.get, ("avx512_bf16", "amx_bf16", "bf16"))) else "float32"
