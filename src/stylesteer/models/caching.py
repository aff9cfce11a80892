"""Files that are made once for a machine. They lie beside the Hub's cache, and can be deleted."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants

from stylesteer.base.errors import UserError
from stylesteer.base.storage import replacing

log = logging.getLogger(__name__)


@contextmanager
def cached_file(kind: str, name: str, version: str, make: Callable[[Path], None]) -> Iterator[Path]:
    """Open or map it within the block: where the cache cannot be written, it is temporary."""
    folder = Path(constants.HF_ASSETS_CACHE, "stylesteer", kind)
    with tempfile.TemporaryDirectory() as spare:
        try:
            path = _made(folder, name, version, make)
        except (OSError, UserError) as error:
            log.info("Not cached in %s: %s", folder, error)
            path = _made(Path(spare), name, version, make)
        yield path


def _made(folder: Path, name: str, version: str, make: Callable[[Path], None]) -> Path:
    if _is_whole(folder, name, version):
        return next(folder.glob(f"{name}.{version}.*"))
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f".{name}.lock"):
        if not _is_whole(folder, name, version):  # Another job may have made it meanwhile.
            for outdated in folder.glob(f"{name}.*"):
                outdated.unlink()
            with replacing(path := folder / f"{name}.{version}") as temporary:
                make(temporary)
            path.rename(f"{path}.{path.stat().st_size}")
        return next(folder.glob(f"{name}.{version}.*"))


def _is_whole(folder: Path, name: str, version: str) -> bool:
    """A file's name ends in its size, since mapping one that was cut short would crash."""
    return any(e.suffix == f".{e.stat().st_size}" for e in folder.glob(f"{name}.{version}.*"))
