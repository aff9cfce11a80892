"""What a result was computed with."""

from importlib.metadata import version
from typing import Any

import torch

from stylesteer.base.batches import JOB_BATCHES
from stylesteer.base.versions import __version__
from stylesteer.models.precision import default_device


def environment() -> dict[str, Any]:
    """Stored with results as `made_with`. A change of it makes no job run again."""
    device = default_device()
    if device == "cuda":
        device = ", ".join(map(torch.cuda.get_device_name, range(torch.cuda.device_count())))
    elif device == "cpu":
        device = f"CPU ({torch.backends.cpu.get_cpu_capability()})"
    libraries = {name: version(name) for name in ("torch", "transformers")}
    batches = {"batches": [*job.used]} if (job := JOB_BATCHES.get()) and job.used else {}
    return {"stylesteer": __version__, **libraries, "device": device, **batches}
