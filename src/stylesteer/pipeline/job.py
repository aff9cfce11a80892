"""What every job does around its work: keep a log, keep to its threads and GPUs, and end on a
message, not a traceback. Its libraries are imported inside it."""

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
from typing import Any, BinaryIO, Protocol, TextIO

from stylesteer.base.collecting import collect_rarely
from stylesteer.base.errors import UserError, explain
from stylesteer.base.plugins import load_plugins, plugin_errors
from stylesteer.pipeline.call import bound
from stylesteer.pipeline.gpu_check import check_gpus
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


def run(snakemake: Any) -> None:
    """Make the call in a rule's `params.call`."""
    with job(snakemake) as started:
        context = dict(snakemake.config["job_context"], **dict(snakemake.params.items()))
        load_plugins(context["plugins"])
        context["inputs"] = {
            name: [*map(str, [paths] if isinstance(paths, str) else paths)]
            for name, paths in snakemake.input.items()
        }
        context["outputs"] = {name: str(path) for name, path in snakemake.output.items()}
        context["out"] = next(map(str, snakemake.output), "")
        work = bound(context["call"], context)
        started()
        work()


@contextmanager
def job(rule: Rule) -> Iterator[Callable[[], None]]:
    """Yields what to call once the imports are done."""
    start = time.monotonic()

    def started() -> None:
        nonlocal start
        gc.freeze()
        start = time.monotonic()

    collect_rarely()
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
            gpus = claimed(rule.resources.get("gpu", 0), rule.resources.get("vram_mb", 0))
            with gpus as given, plugin_errors():
                if given:
                    check_gpus()
                yield started
            logger.info("Done in %.2f s, after start-up.", time.monotonic() - start)
        except (UserError, OSError) as error:
            print(explain(error), file=sys.stderr)
            raise SystemExit(1) from None
        except Exception:
            traceback.print_exc()
            raise SystemExit(1) from None
