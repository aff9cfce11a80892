"""An output is none of the inputs, and has one command at a time."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stylesteer.base.errors import UserError
from stylesteer.files.snapshots import file_status


def is_one_of(out: Path, inputs: Iterable[Path | None]) -> bool:
    """By any name or link. None and `-` stand for the file that standard input comes from."""
    written = file_status(out)
    read = (file_status(e if e and str(e) != "-" else sys.stdin.buffer) for e in inputs)
    return any(written and each and os.path.samestat(written, each) for each in read)


@contextmanager
def claimed(out: Path | None) -> Iterator[None]:
    """Lock `out`. The system releases the lock if the command is killed."""
    if not out:
        yield
        return
    target = out.resolve()
    path = target.with_name(f".{target.name}.lock")
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(
            f"Another command is writing {out}. Wait for it, or give another --out."
        ) from None
    except OSError as error:
        raise UserError(f"Could not write {out}: {error.strerror or error}.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()
