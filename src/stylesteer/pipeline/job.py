"""What every job does around its work: keep a log, keep to its threads, GPUs and batches, and end
on a message, not a traceback. Scripts import their libraries inside it, since some of those read
the environment as they are imported."""

import io
import logging
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from stylesteer.base.batches import JOB_BATCHES, JobBatches
from stylesteer.base.errors import UserError, explain
from stylesteer.base.garbage_collection import collect_rarely
from stylesteer.base.plugins import load_plugins, plugin_errors
from stylesteer.base.storage import Inputs
from stylesteer.models.allocation import reuse_freed_memory
from stylesteer.pipeline.gpu_check import check_gpus
from stylesteer.pipeline.gpus import claimed

_THREAD_POOLS = ("OMP", "MKL", "OPENBLAS", "RAYON")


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
def job(snakemake: Any) -> Iterator[Inputs]:
    """Yields the job's inputs: a list of paths under each name."""
    start, resources = time.monotonic(), snakemake.resources
    collect_rarely()
    reuse_freed_memory()
    os.environ.update({f"{pool}_NUM_THREADS": str(snakemake.threads) for pool in _THREAD_POOLS})
    # A submitted job has a runtime, and on its node the Hub may never answer.
    if "SLURM_JOB_ID" in os.environ and resources.get("runtime"):
        os.environ.update(HF_HUB_OFFLINE="1", HF_EVALUATE_OFFLINE="1")
    with (
        Path(snakemake.log[0]).open("wb", buffering=0) as file,
        redirect_stderr(_Log(file, sys.stderr)),
    ):
        # Warnings reach the terminal; the log also gets what took how long.
        terminal = logging.StreamHandler(sys.__stderr__)
        terminal.setLevel(logging.WARNING)
        logger = logging.getLogger("stylesteer")
        logger.setLevel(logging.INFO)
        logger.handlers = [terminal, logging.StreamHandler(_Log(file))]
        logger.propagate = False
        rows = snakemake.config["jobs"]["batch_size"]
        outer = JOB_BATCHES.set(JobBatches(None if rows == "auto" else rows))
        try:
            gpus = claimed(resources.get("gpu", 0), resources.get("vram_mb", 0))
            with gpus as given, plugin_errors():
                if given:
                    check_gpus()
                load_plugins(snakemake.config["plugins"])
                yield {
                    name: [*map(str, [paths] if isinstance(paths, str) else paths)]
                    for name, paths in snakemake.input.items()
                }
            logger.info("Done in %.1f s.", time.monotonic() - start)
        except (UserError, OSError) as error:
            print(explain(error), file=sys.stderr)
            raise SystemExit(1) from None
        except Exception:
            traceback.print_exc()
            raise SystemExit(1) from None
        finally:
            JOB_BATCHES.reset(outer)


def corpus_folders(config: Mapping[str, Any]) -> tuple[Path, Path]:
    """Where corpus files are looked for, and where they are downloaded to."""
    return Path(config["data_dir"]).expanduser(), Path("results", config["run"], "downloads")


def corpus_locator(config: Mapping[str, Any]) -> Callable[[Any], Path]:
    from stylesteer.corpora.files import locate

    return lambda file: locate(file, *corpus_folders(config))
