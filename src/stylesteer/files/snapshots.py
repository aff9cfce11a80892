"""A copy of an input, which stays as it is whatever is saved over the file meanwhile."""

import hashlib
import io
import os
import shutil
import stat
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from stylesteer.base.errors import UserError


class Snapshot:
    def __init__(self, copy: BinaryIO, path: Path | None, original: os.stat_result | None) -> None:
        """`original` is None for a pipe."""
        self.name, self.suffix = _name(path), path.suffix.lower() if path else ""
        self.is_piped = original is None
        # The permissions of a new file with this text.
        self.mode = 0o600 | (original.st_mode & 0o066 if original else 0)
        self.size = copy.tell()
        self._copy, self._lock = copy, threading.Lock()

    def open(self) -> BinaryIO:
        """Each reader has a position of its own."""
        return io.BufferedReader(_Reader(self), 1 << 16)

    def read_at(self, position: int, size: int) -> bytes:
        with self._lock:  # pyarrow reads on other threads.
            self._copy.seek(position)
            return self._copy.read(size)

    def equals(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        files: Any = self.open(), path.open("rb")
        with files[0], files[1]:
            return len({hashlib.file_digest(each, "sha256").digest() for each in files}) == 1


@contextmanager
def snapshot(path: Path | None) -> Iterator[Snapshot]:
    """Of a file, or else of standard input. The copy has no name, so no kill leaves it behind."""
    path = None if str(path) == "-" else path
    with tempfile.TemporaryFile() as copy:
        try:
            opened = path.open("rb") if path else nullcontext(sys.stdin.buffer)
        except OSError as error:
            raise UserError(f"Cannot read {_name(path)}: {error.strerror}.") from None
        with opened as stream:
            before = file_status(stream)
            try:
                shutil.copyfileobj(stream, copy)
                copy.flush()
            except OSError as error:
                raise UserError(
                    f"Cannot copy {_name(path)} to {tempfile.gettempdir()}: {error.strerror}. "
                    "TMPDIR names another folder."
                ) from None
            if version(before) != version(file_status(stream)):
                raise UserError(f"{_name(path)} changed while it was being read. Try again.")
        yield Snapshot(copy, path, before)


def file_status(place: Path | BinaryIO) -> os.stat_result | None:
    """None unless `place` is a regular file."""
    try:
        status = place.stat() if isinstance(place, Path) else os.fstat(place.fileno())
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def version(status: os.stat_result | None) -> tuple[int, ...] | None:
    """Differs once a file has been saved again."""
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else None


def _name(path: Path | None) -> str:
    return str(path or "standard input")


class _Reader(io.RawIOBase):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._position = snapshot, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._snapshot.size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._snapshot.read_at(self._position, len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
