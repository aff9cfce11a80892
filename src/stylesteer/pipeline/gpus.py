"""Give each of a machine's parallel jobs GPUs of its own. Imports no torch: CUDA reads
CUDA_VISIBLE_DEVICES only once."""

import logging
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger(__name__)

_VISIBLE = "CUDA_VISIBLE_DEVICES"


def visible_gpus() -> list[str]:
    if _VISIBLE in os.environ:
        names = (each.strip() for each in os.environ[_VISIBLE].split(","))
        return [name for name in names if name not in ("", "-1", "NoDevFiles")]
    return list(_memory())


@contextmanager
def claimed(count: int, vram_mb: int) -> Iterator[list[str]]:
    """Yield `count` free GPUs, or as many as hold `vram_mb`, and hide the others."""
    visible = visible_gpus()
    if visible and count and (sizes := _memory().values()):
        count = max(count, math.ceil(vram_mb / min(sizes)))
    count = min(count, len(visible))
    with ExitStack() as held:
        mine = _take(visible, count, held)
        if len(mine) < count:
            log.info("Waiting for %d of the GPUs %s.", count, ", ".join(visible))
        while len(mine) < count:
            # All or none, so that two jobs never wait for each other.
            held.close()
            time.sleep(0.5 + os.getpid() % 10 / 20)
            mine = _take(visible, count, held)
        if visible:
            os.environ[_VISIBLE] = ",".join(mine)
            log.info("GPUs: %s.", ", ".join(mine) or "none")
        yield mine


def _take(visible: list[str], count: int, held: ExitStack) -> list[str]:
    # The system frees a killed job's locks. Slurm may call the GPU of every allocation 0.
    owner = f"{Path.home().name}-{os.environ.get('SLURM_JOB_ID', 'local')}"
    mine: list[str] = []
    for name in visible:
        path = Path(tempfile.gettempdir(), f"stylesteer-{owner}-gpu-{name.replace('/', '-')}.lock")
        if len(mine) < count:
            with suppress(Timeout):
                held.enter_context(FileLock(path, timeout=0))
                mine.append(name)
    return mine


@cache
def _memory() -> dict[str, int]:
    """Room for a model in MB, by UUID: CUDA and nvidia-smi may number the same GPUs differently."""
    # An old driver does not know compute_cap, and its GPUs must not pass for none.
    rows = _query("uuid,memory.total,compute_cap") or [
        [*row, "0"] for row in _query("uuid,memory.total")
    ]
    try:
        # Before capability 8 there is no bfloat16, and a model takes twice the room.
        return {uuid: int(size) // (1 if float(level) >= 8 else 2) for uuid, size, level in rows}
    except ValueError:
        return {}


def _query(fields: str) -> list[list[str]]:
    command = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader,nounits"]
    try:
        listed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    except (OSError, ValueError, subprocess.SubprocessError):
        return []
    return [line.split(", ") for line in listed.stdout.splitlines()]
