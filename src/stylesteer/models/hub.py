"""Pin a model, from the Hugging Face Hub or a folder, to the exact files that a run uses."""

import hashlib
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HFValidationError

from stylesteer.base.errors import UserError
from stylesteer.base.retrying import Corrupt, retried, status_of

_SMALL_FILES = {".json", ".txt", ".model", ".jinja"}
_ADAPTER = "adapter_config.json"
_OTHER_RUNTIMES = {"onnx", "openvino", "coreml", "original", "runs"}


@dataclass(frozen=True)
class Snapshot:
    """`revision` identifies weights and tokenizer: a Hub commit, or a digest of a folder.

    An adapter's is its folder's, a plus sign and its base model's.
    """

    name: str
    revision: str
    path: str

    @property
    def identity(self) -> dict[str, Any]:
        """What a stored file says of the model that made it."""
        return {"name": self.name, "revision": self.revision}

    def folder(self) -> str:
        """Where the files are, fetched again if the Hub's cache has been cleared since."""
        if Path(self.name).is_dir() or _has_weights(Path(self.path)):
            return self.path
        return fetch(self.name, self.revision).path

    def base(self) -> "Snapshot | None":
        """The model that this is an adapter of, if it is one."""
        revision = self.revision.partition("+")[2]
        if not revision or not (name := _base_name(self.path)):
            return None
        folder = Path(name) if Path(name).is_dir() else _cached(name, revision)
        return Snapshot(name, revision, str(folder)) if folder else fetch(name, revision)


def fetch(name: str, revision: str | None = None, recheck: bool = False) -> Snapshot:
    """New downloads are held to their checksums; with `recheck`, earlier ones too."""
    _refuse_single_files(name)
    if Path(name).is_dir():
        digest = _digest(Path(name))
        if base := _base_name(name):
            with _as_base_of(name):
                pinned = (revision or "").partition("+")[2] or None
                digest += f"+{fetch(base, pinned, recheck).revision}"
        return Snapshot(name, digest, str(Path(name).resolve()))
    with _explained(name):
        folder = retried(partial(_download, name, revision, recheck))
    return Snapshot(name, folder.name, str(folder))


def _download(name: str, revision: str | None, recheck: bool) -> Path:
    folder = _cached(name, revision)
    try:
        needed = needed_files(huggingface_hub.list_repo_files(name, revision=revision))
    except Exception:
        # Offline, a complete copy in the cache will do.
        if folder is None:
            raise
        whole = True
    else:
        whole = bool(folder and all((folder / file).exists() for file in needed))
        earlier, folder = folder, _download_files(name, revision, needed)
        whole = whole and folder == earlier
    if recheck or not whole:
        _verify(folder)
    return folder


def _download_files(name: str, revision: str | None, files: list[str]) -> Path:
    """`snapshot_download` would list them again, by commit, which not every mirror can do."""
    download = partial(huggingface_hub.hf_hub_download, name)
    # The first file pins the commit, after which its folder is named.
    first = min(files, key=lambda file: (file != "config.json", "/" in file), default="config.json")
    folder = Path(download(first, revision=revision)).parents[first.count("/")]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(partial(download, revision=folder.name), files))
    return folder


def _verify(folder: Path) -> None:
    """The Hub's cache names a large file by its sha256, but checks only its size."""
    for path in filter(Path.is_symlink, folder.rglob("*")):
        expected = path.readlink().name
        if len(expected) == 64 and _sha256(path).hex() != expected:
            path.resolve().unlink()  # so that the next try downloads it
            path.unlink()
            raise Corrupt(f"{path} did not have the sha256 {expected}, and was discarded")


def _sha256(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def read_config(name: str, download: bool = True) -> dict[str, Any]:
    """A model's config.json, without its weights and from the cache where possible.

    An adapter has its base model's.
    """
    _refuse_single_files(name)
    if base := _base_name(name):
        with _as_base_of(name):
            return read_config(base, download)
    if Path(name).is_dir():
        path = Path(name, "config.json")
    else:
        with _explained(name):
            cached = huggingface_hub.try_to_load_from_cache(name, "config.json")
            if not isinstance(cached, str):
                cached = huggingface_hub.hf_hub_download(
                    name, "config.json", local_files_only=not download
                )
            path = Path(cached)
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"{name} has no readable config.json ({error}).") from None


def _refuse_single_files(name: str) -> None:
    path = Path(name)
    only_gguf = path.is_dir() and any(path.glob("*.gguf")) and not _has_weights(path)
    if only_gguf or (path.is_file() and path.suffix.casefold() == ".gguf"):
        raise UserError(
            f"The model {name} is in GGUF, which stylesteer cannot read. Give the Hub id or the "
            "folder of the model that it was made from."
        )
    if path.is_file():
        has_config = any(path.with_name(each).exists() for each in ("config.json", _ADAPTER))
        folder = f"its folder, {path.parent}" if has_config else "a Hub id, or such a folder"
        raise UserError(
            f"The model {name} is a single file, but a model is a folder with its config.json, "
            f"tokenizer and weights. Give {folder}."
        )


def _is_adapter(folder: Path) -> bool:
    whole = any(any(folder.glob(each)) for each in ("model*.safetensors", "pytorch_model*.bin"))
    return (folder / _ADAPTER).is_file() and not whole


def _base_name(name: str) -> str | None:
    """None unless `name` is the folder of a PEFT adapter."""
    if not _is_adapter(Path(name)):
        return None
    try:
        base = json.loads(Path(name, _ADAPTER).read_bytes())["base_model_name_or_path"]
    except (OSError, ValueError, KeyError, TypeError):
        base = None
    if not base or not isinstance(base, str) or _is_adapter(Path(base)):
        raise UserError(
            f"{Path(name, _ADAPTER)} must be JSON that names a whole model, by its Hub id or "
            "folder, as base_model_name_or_path."
        )
    return base


@contextmanager
def _as_base_of(adapter: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{Path(adapter, _ADAPTER)} names a base model. {error}") from None


def needed_files(files: list[str]) -> list[str]:
    """One copy of the weights, as safetensors where there are any, and the small files."""
    paths = [path for path in map(PurePosixPath, files) if path.parts[0] not in _OTHER_RUNTIMES]
    weights = [
        path for path in paths if path.suffix == ".safetensors" and path.stem != "consolidated"
    ]
    covered = {path.parent for path in weights}
    pickles = (e for e in paths if e.match("pytorch_model*.bin") or e.name == "adapter_model.bin")
    weights += [path for path in pickles if path.parent not in covered]
    return [str(path) for path in paths if path.suffix in _SMALL_FILES or path in weights]


def folder_stamp(name: str) -> list[tuple[str, int, int]]:
    """Changes when a model folder is edited; empty for a Hub id."""
    if not Path(name).is_dir():
        return []
    paths = _files(Path(name))
    with suppress(UserError):  # Its own job will say what is wrong with an adapter.
        if (base := _base_name(name)) and Path(base).is_dir():
            paths += _files(Path(base))
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def _files(folder: Path) -> list[Path]:
    # A user's own texts and datastores may lie beside the model.
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "datastore.json")
    paths = (path for path in paths if path.suffix != ".txt" or path.stem in ("merges", "vocab"))
    names = [path.relative_to(folder).as_posix() for path in paths]
    return [folder / name for name in needed_files(sorted(names))]


def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(map(_sha256, _files(folder)))).hexdigest()


def _cached(name: str, revision: str | None) -> Path | None:
    config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    return Path(config).parent if _has_weights(Path(config).parent) else None


def _has_weights(folder: Path) -> bool:
    """All of them: a download that was cut short, or a purge of old files, leaves some."""
    present = [path for path in folder.glob("*") if path.exists()]  # A link may outlive its file.
    weights = {path.name for path in present if path.suffix in {".safetensors", ".bin"}}
    indexes = (path for path in present if path.name.endswith(".safetensors.index.json"))
    parts = {
        part for path in indexes for part in json.loads(path.read_bytes())["weight_map"].values()
    }
    return bool(weights) and weights >= parts


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError:
        raise UserError(f"The model '{name}' is neither a folder nor a Hub id.") from None
    # The Hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        if (status := status_of(error)) in (401, 403, 404):
            raise UserError(
                f"The Hub refused the model {name} ({status}): it is gated, private or misspelt. "
                f"Request access at https://huggingface.co/{name} and run `hf auth login`, or put "
                "its files in a folder and give that folder as the model."
            ) from None
        raise UserError(
            f"Could not download the model {name} ({' '.join(str(error).split())}). Check the "
            "connection and the disk, or put its files in a folder and give that as the model. On "
            "a cluster, build the target `fetch` first."
        ) from None
