"""One Snakemake at a time for each run. Unlike Snakemake's own, this lock dies with its holder."""

import atexit
from pathlib import Path

from filelock import FileLock, Timeout

from stylesteer.base.errors import UserError


def hold(run: str) -> None:
    """Until this process ends. `run` is the folder of its results."""
    lock = FileLock(Path(run, ".lock"), timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(
            f"Another Snakemake is working in {run}. Wait for it, or give this run another name "
            "with --config run=NAME."
        ) from None
    atexit.register(lock.release)
