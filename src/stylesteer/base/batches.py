"""The batches of a job of the workflow. Like its threads and GPUs, they are set for all it does."""

from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class JobBatches:
    rows: int | None = None  # the most in flight; None leaves that to the model's size
    # Each back end and sizes that outputs may depend on.
    used: list[dict[str, Any]] = field(default_factory=list)

    def note(self, batches: Iterable[dict[str, Any]]) -> None:
        self.used.extend(each for each in batches if each not in self.used)


JOB_BATCHES: ContextVar[JobBatches | None] = ContextVar("job batches", default=None)


def job_cache_bytes(weight_bytes: int) -> int:
    """For keys and values on a GPU, where `rows` is None. A small model is often given a small
    card, and a job requests 8 GB beside the weights."""
    return min(5 << 30, max(1 << 30, weight_bytes // 3))
