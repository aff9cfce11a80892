"""What every job does around its work: keep a log, keep to its threads and GPUs, and end on a
message, not a traceback. Scripts import their libraries inside it."""

import gc
import io
import logging
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import BinaryIO, Protocol, TextIO

from stylesteer.base.errors import UserError, explain
from stylesteer.pipeline.gpus import claimed

_THREAD_POOLS = ("OMP", "MKL", "OPENBLAS", "RAYON")


class Rule(Protocol):
    log: Sequence[str]
    threads: int
    resources: Mapping[str, int]


class _Log(io.TextIOBase):
    """Never fails, so that a full disk cannot hide the message that says so."""

    def __init__(self, file: BinaryIO, terminal: TextIO | None = None) -> None:
        self._file, self._terminal = file, terminal

    def write(self, text: str) -> int:
        if self._terminal:
            print(text, end="", file=self._terminal, flush=True)
        with suppress(OSError, ValueError):
            self._file.write(text.encode(errors="replace"))
        return len(text)


@contextmanager
def job(rule: Rule) -> Iterator[Callable[[], None]]:
    """Yields what to call once the imports are done."""
    start = time.monotonic()

    def started() -> None:
        nonlocal start
        gc.freeze()
        start = time.monotonic()

    # torch's millions of objects live as long as the job, and at the default threshold a quarter
    # of start-up goes on scanning them.
    gc.set_threshold(200_000)
    os.environ.update({f"{pool}_NUM_THREADS": str(rule.threads) for pool in _THREAD_POOLS})
    # A submitted job has a runtime, and on its node the Hub may never answer.
    if "SLURM_JOB_ID" in os.environ and rule.resources.get("runtime"):
        os.environ.update(HF_HUB_OFFLINE="1", HF_EVALUATE_OFFLINE="1")
    with (
        Path(rule.log[0]).open("wb", buffering=0) as file,
        redirect_stderr(_Log(file, sys.stderr)),
    ):
        # Warnings reach the terminal; the log also gets what took how long.
        terminal = logging.StreamHandler(sys.__stderr__)
        terminal.setLevel(logging.WARNING)
        logger = logging.getLogger("stylesteer")
        logger.setLevel(logging.INFO)
        logger.handlers = [terminal, logging.StreamHandler(_Log(file))]
        logger.propagate = False
        try:
            with claimed(rule.resources.get("gpu", 0), rule.resources.get("vram_mb", 0)):
                yield started
            logger.info("Done in %.2f s, after start-up.", time.monotonic() - start)
        except (UserError, OSError) as error:
            print(explain(error), file=sys.stderr)
            raise SystemExit(1) from None
        except Exception:
            traceback.print_exc()
            raise SystemExit(1) from None
