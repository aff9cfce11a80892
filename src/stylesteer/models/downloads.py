"""A Hub model's folder in the Hub's cache. The Hub is asked only for what the cache lacks."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import huggingface_hub

from stylesteer.base.retrying import Corrupt
from stylesteer.base.storage import digest
from stylesteer.models import caching
from stylesteer.models.folders import can_load, needed_files, seems_whole, sha256

_LISTINGS = "listings"


def download(repository: str, revision: str | None, recheck: bool) -> Path:
    """The folder is named after its commit."""
    # An encoder of static embeddings has no config.json.
    found = (cached(repository, file, revision) for file in ("config.json", "modules.json"))
    folder = next((path.parent for path in found if path), None)
    if not (folder and _is_whole(folder)):
        try:
            needed = needed_files(huggingface_hub.list_repo_files(repository, revision=revision))
        except Exception:
            if not (folder and is_usable(folder)):
                raise
        else:
            folder, recheck = _download_files(repository, revision, needed), True
    if recheck:
        _verify(folder)
    return folder


def cached(repository: str, file: str, revision: str | None) -> Path | None:
    found = huggingface_hub.try_to_load_from_cache(repository, file, revision=revision)
    return Path(found) if isinstance(found, str) else None


def is_usable(folder: Path) -> bool:
    """Whether it will do when the Hub cannot be asked."""
    return _is_whole(folder) if _listing(folder) else can_load(folder)


def _is_whole(folder: Path) -> bool:
    files = _listing(folder)
    return all((folder / file).exists() for file in files) if files else seems_whole(folder)


def _listing(folder: Path) -> list[str]:
    """The files that the Hub named. Empty if another program downloaded them."""
    path = caching.find(_LISTINGS, *_key(folder))
    return json.loads(path.read_bytes()) if path else []


def _key(folder: Path) -> tuple[str, str]:
    return digest(str(folder.resolve())), "1"


def _download_files(repository: str, revision: str | None, files: list[str]) -> Path:
    """Avoids `snapshot_download`, which lists files by commit: not every mirror can do that."""

    def write(path: Path) -> None:
        path.write_text(json.dumps(files))

    download = partial(huggingface_hub.hf_hub_download, repository)
    # The first file pins the commit.
    first = min(files, key=lambda file: (file != "config.json", "/" in file), default="config.json")
    folder = Path(download(first, revision=revision)).parents[first.count("/")]
    # The listing comes first, so that a cut download is known for one.
    with caching.cached_file(_LISTINGS, *_key(folder), write), ThreadPoolExecutor(8) as pool:
        list(pool.map(partial(download, revision=folder.name), files))
    return folder


def _verify(folder: Path) -> None:
    """The Hub's cache names a large file by its sha256, but checks only its size."""
    for path in folder.rglob("*"):
        expected = path.readlink().name if path.is_symlink() and path.exists() else ""
        if len(expected) == 64 and sha256(path).hex() != expected:
            path.resolve().unlink()  # so that the next try downloads it
            path.unlink()
            raise Corrupt(f"{path} did not have the sha256 {expected}, and was discarded")
