"""Progress with a time estimate, on standard error."""

import sys
from typing import Any, NoReturn

from tqdm import tqdm


class _Bar(tqdm):  # type: ignore[type-arg]
    @property
    def format_dict(self) -> Any:
        # The first rows wait for a whole batch of prompts, and would promise hours.
        early = not self.total or self.n < self.total / 10
        shown = super().format_dict
        if early and shown["bar_format"]:
            shown["bar_format"] = shown["bar_format"].replace(", {remaining} left", "")
        return shown


def progress(total: int | None, what: str, unit: str) -> "tqdm[NoReturn]":
    """Silent for quick jobs; an occasional line, not a live bar, in a log."""
    live = sys.stderr.isatty()
    return _Bar(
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
