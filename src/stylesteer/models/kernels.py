"""CPU kernels in C, compiled for this machine when they are first needed.

They need an x86-64 CPU with AVX2, and a C compiler with OpenMP. Without those, torch does their
work more slowly.
"""

import ctypes
import logging
import os
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from stylesteer.base.errors import UserError
from stylesteer.base.storage import digest
from stylesteer.models.caching import cached_file

log = logging.getLogger(__name__)

_FOLDER = Path(__file__).with_name("csrc")
SOURCES = [_FOLDER / name for name in ("vectors.h", "amx.h", "attention.c", "int8.c", "layers.c")]
# The fastest first, each with what it needs of the CPU, in torch's words.
INSTRUCTIONS = {
    "amx": ("avx2", "fma3", "f16c", "avx512_f", "avx512_bw", "avx512_vnni", "amx_tile", "amx_int8"),
    "avx512-vnni": ("avx2", "fma3", "f16c", "avx512_f", "avx512_bw", "avx512_vnni"),
    "avx-vnni": ("avx2", "fma3", "f16c", "avx_vnni"),
    "avx2": ("avx2", "fma3", "f16c"),
}
# The compiler must not fuse multiplies and adds, or rounding would depend on the code path.
_OPTIONS = ["-O3", "-shared", "-fPIC", "-fopenmp", "-ffp-contract=off", "-fno-math-errno"]
_TENSORS = (Tensor, torch.nn.Parameter)
_FOREIGN = (torch.bfloat16, torch.float64)


def supported() -> list[str]:
    has = torch.cpu.get_capabilities() if sys.platform == "linux" else {}
    return [name for name, needs in INSTRUCTIONS.items() if all(map(has.get, needs))]


def available() -> bool:
    return _library() is not None


def run(name: str, *arguments: Any) -> int:
    """Takes numbers, None and tensors. A tensor is passed as its address, so its type and layout
    are the caller's business."""
    if any(type(each) in _TENSORS and each.dtype in _FOREIGN for each in arguments):
        raise TypeError(f"the kernel {name} computes in float32")
    function = getattr(_library(), name)
    if function.argtypes is None:
        kinds = (ctypes.c_double if type(each) is float else ctypes.c_long for each in arguments)
        function.argtypes = [ctypes.c_long, *kinds]
    numbers = [each.data_ptr() if type(each) in _TENSORS else each or 0 for each in arguments]
    return function(torch.get_num_threads(), *numbers)


@cache
def _library() -> ctypes.CDLL | None:
    wanted = os.environ.get("STYLESTEER_KERNELS")
    names = [name for name in supported() if wanted in (None, "", name)]
    for name in names:  # An old compiler may lack the newest instructions.
        try:
            return _compiled(name)
        except (OSError, UserError, subprocess.CalledProcessError) as error:
            log.info("The %s kernels did not compile: %s", name, getattr(error, "stderr", error))
    if names:
        log.warning(
            "Warning: the fast CPU kernels could not be compiled, so this will be slower. Install "
            "gcc, or name a C compiler that has OpenMP in the environment variable CC."
        )
    return None


def _compiled(name: str) -> ctypes.CDLL:
    features = (each.replace("_", "-" if "amx" in each else "") for each in INSTRUCTIONS[name])
    options = [*_OPTIONS, *(f"-m{each}".replace("fma3", "fma") for each in features)]

    def build(path: Path) -> None:
        units = [str(each) for each in SOURCES if each.suffix == ".c"]
        command = [*shlex.split(os.environ.get("CC", "cc")), *options, *units]
        subprocess.run([*command, "-lm", "-o", path], check=True, capture_output=True, text=True)

    version = digest([options, *(each.read_text("utf-8") for each in SOURCES)])
    with cached_file("kernels", name, version, build) as path:
        return ctypes.CDLL(str(path))
