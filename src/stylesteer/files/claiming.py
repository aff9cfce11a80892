"""One command at a time for each output."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stylesteer.base.errors import UserError


@contextmanager
def claimed(out: Path | None) -> Iterator[None]:
    """The lock dies with its holder, so a killed command leaves none."""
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
