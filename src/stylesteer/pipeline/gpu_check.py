"""Stop a job that was given GPUs which torch cannot use. It would take days on the CPU."""

import logging
import os
import subprocess
import sys
import warnings

from stylesteer.base import children
from stylesteer.base.errors import UserError

log = logging.getLogger(__name__)

ALLOW_CPU = "STYLESTEER_ALLOW_CPU"


def check_gpus() -> None:
    """Of those that are visible."""
    import torch

    allowed = os.environ.get(ALLOW_CPU) == "1"
    if allowed and torch.backends.cuda.is_built():
        # A process that has tried a GPU can no longer hide it from itself, so another one tries.
        command, env = [sys.executable, "-m", __name__], children.environment()
        tried = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=False)
        if found := "a trial of it crashed" if tried.returncode else tried.stdout.strip():
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
    else:
        found = obstacle()
    if found and not allowed:
        raise UserError(
            f"This job was given a GPU and cannot use it: {found}. Install a build of torch that "
            "suits the card and its driver (https://pytorch.org/get-started/locally/), or set "
            f"{ALLOW_CPU}=1 to go on with the CPU."
        )
    if found:
        log.warning("Warning: this job runs on the CPU, since it cannot use its GPU: %s.", found)


def obstacle() -> str:
    """Why torch cannot compute on every visible GPU; empty if it can."""
    import torch

    build = f"torch {torch.__version__}"
    if not torch.backends.cuda.is_built():
        return f"{build} is a build with no CUDA"
    if torch.version.cuda:
        build += f" for CUDA {torch.version.cuda}"
    # torch says what is wrong with a driver only in a warning.
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        available = torch.cuda.is_available()
    if not available:
        said = _first_line(warned[0].message) if warned else "the driver may be too old or missing"
        return f"{build} finds no GPU ({said})"
    card = "the GPU"
    try:
        for index in range(torch.cuda.device_count()):
            major, minor = torch.cuda.get_device_capability(index)
            card = f"the {torch.cuda.get_device_name(index)} (capability {major}.{minor})"
            # A card that the build has no code for counts as available until something runs on it.
            torch.ones(1, device=f"cuda:{index}").add_(1).item()
    except RuntimeError as error:
        cards = ", ".join(torch.cuda.get_arch_list())
        return f"{build}, with code for {cards}, failed on {card}: {_first_line(error)}"
    return ""


def _first_line(problem: object) -> str:
    return str(problem).strip().partition("\n")[0].rstrip(".")


if __name__ == "__main__":
    print(obstacle())
