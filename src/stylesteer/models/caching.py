"""Files that are made once for a machine. They lie beside the Hub's cache, and can be deleted."""

import logging
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock
from huggingface_hub import constants

from stylesteer.base.errors import UserError
from stylesteer.base.storage import digest, replacing

log = logging.getLogger(__name__)


@contextmanager
def cached_file(kind: str, name: str, version: str, make: Callable[[Path], None]) -> Iterator[Path]:
    """Open or map the file within the block: it is temporary if the cache cannot be written."""
    with ExitStack() as stack:
        try:
            path = find(kind, name, version) or _made(kind, name, version, make)
        except (OSError, UserError) as error:
            log.info("Not cached in %s: %s", _folder(kind), error)
            make(path := Path(stack.enter_context(tempfile.TemporaryDirectory()), name))
        yield path


def find(kind: str, name: str, version: str) -> Path | None:
    """None if it is missing or damaged. A file's name ends in its checksum."""
    with suppress(OSError):
        for path in _folder(kind).glob(f"{name}.{version}.*"):
            if path.suffix == _ending(path):
                return path
    return None


def remembered(kind: str, path: Path, measure: Callable[[Path], bytes]) -> bytes:
    """`measure(path)`, which is run again only after the file has been written to."""
    status = path.stat()

    def write(out: Path) -> None:
        out.write_bytes(measure(path))

    version = digest([status.st_size, status.st_mtime_ns, status.st_ctime_ns])
    with cached_file(kind, digest(str(path.resolve())), version, write) as stored:
        return stored.read_bytes()


def crc32(file: IO[bytes]) -> int:
    checksum = 0
    while block := file.read(1 << 18):
        checksum = zlib.crc32(block, checksum)
    return checksum


def _made(kind: str, name: str, version: str, make: Callable[[Path], None]) -> Path:
    folder = _folder(kind)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f".{name}.lock"):
        if path := find(kind, name, version):  # Another job may have made it meanwhile.
            return path
        for outdated in folder.glob(f"{name}.*"):
            outdated.unlink()
        with replacing(path := folder / f"{name}.{version}") as temporary:
            make(temporary)
        return path.rename(f"{path}{_ending(path)}")


def _ending(path: Path) -> str:
    with path.open("rb") as file:
        return f".{crc32(file):08x}"


def _folder(kind: str) -> Path:
    return Path(constants.HF_ASSETS_CACHE, "stylesteer", kind)
