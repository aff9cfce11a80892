"""Room on disk for a datastore that must not outlive its process, since it spells out its text."""

import os
import tempfile
import weakref
from collections import defaultdict
from typing import IO

from stylesteer.base.storage import Header


class UnnamedFile:
    """No folder lists it, and the system frees it however the process ends."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def open(self, mode: str) -> IO[bytes]:
        """For one reader or writer at a time, since they share a position."""
        self._file.seek(0)
        return os.fdopen(os.dup(self._file.fileno()), mode)


class UnnamedFolder:
    """Stands in for the path of a datastore's folder."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.header: Header = {}
        self.files: dict[str, UnnamedFile] = defaultdict(UnnamedFile)

    def __truediv__(self, name: str) -> UnnamedFile:
        return self.files[name]
