"""What every job does around its work: keep a log, and end on a message, not a traceback."""

import gc
import io
import logging
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import TextIO

from stylesteer.errors import UserError

# Scripts import this module before torch. Its millions of objects live as long as the job, and at
# the default threshold a quarter of start-up goes on scanning them.
gc.set_threshold(200_000)


class _Tee(io.TextIOBase):
    def __init__(self, *streams: TextIO) -> None:
        self._streams = streams

    def write(self, text: str) -> int:
        for stream in self._streams:
            if not stream.closed:
                stream.write(text)
                stream.flush()
        return len(text)


@contextmanager
def job(log: str) -> Iterator[None]:
    with (
        Path(log).open("w", encoding="utf-8") as file,
        redirect_stderr(_Tee(sys.stderr, file)),
    ):
        gc.freeze()
        # Warnings reach the terminal; the log also gets what took how long.
        terminal = logging.StreamHandler(sys.__stderr__)
        terminal.setLevel(logging.WARNING)
        logger = logging.getLogger("stylesteer")
        logger.setLevel(logging.INFO)
        logger.handlers = [terminal, logging.StreamHandler(file)]
        logger.propagate = False
        start = time.monotonic()
        try:
            yield
            logger.info("Done in %.2f s, after start-up.", time.monotonic() - start)
        except UserError as error:
            print(f"Error: {error}", file=sys.stderr)
            raise SystemExit(1) from None
        except Exception:
            traceback.print_exc()
            raise SystemExit(1) from None
