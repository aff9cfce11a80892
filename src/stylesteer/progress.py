"""Progress with a time estimate, on standard error."""

import sys
from typing import NoReturn

from tqdm import tqdm


def progress(total: int | None, what: str, unit: str) -> "tqdm[NoReturn]":
    """Silent for quick jobs; an occasional line, not a live bar, in a log."""
    live = sys.stderr.isatty()
    return tqdm(
        total=total,
        desc=what,
        unit=f" {unit}",
        delay=2 if live else 30,
        mininterval=0.2 if live else 30,
        maxinterval=60,
        # Rows finish in bursts, so the overall rate predicts better than the recent one.
        smoothing=0,
        ascii=not live,
        bar_format=None if live else "{desc}: {n_fmt}/{total_fmt}{unit}, {remaining} left\n",
    )
