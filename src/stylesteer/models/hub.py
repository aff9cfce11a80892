"""Pin a model, from the Hugging Face Hub or a folder, to the exact files that a run uses."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils.tqdm import tqdm

from stylesteer.errors import UserError

_SMALL_FILES = {".json", ".txt", ".model", ".jinja"}
_OTHER_RUNTIMES = {"onnx", "openvino", "coreml", "original", "runs"}


class _NoBar(tqdm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **{**options, "disable": True})


@dataclass(frozen=True)
class Snapshot:
    """`revision` identifies weights and tokenizer: a Hub commit, or a digest of a folder."""

    name: str
    revision: str
    path: str

    @property
    def identity(self) -> dict[str, Any]:
        """What a stored file says of the model that made it."""
        return {"name": self.name, "revision": self.revision}

    def folder(self) -> str:
        """Where the files are, fetched again if the Hub's cache has been cleared since."""
        return self.path if Path(self.path).is_dir() else fetch(self.name, self.revision).path


def fetch(name: str, revision: str | None = None) -> Snapshot:
    if Path(name).is_dir():
        return Snapshot(name, _digest(Path(name)), str(Path(name).resolve()))
    with _explained(name):
        try:
            files = huggingface_hub.list_repo_files(name, revision=revision)
        except Exception:
            # Offline, a complete copy in the cache will do.
            cached = _cached(name, revision)
            if cached is None:
                raise
            return Snapshot(name, cached.name, str(cached))
        needed, cached = needed_files(files), _cached(name, revision)
        # No progress bar for a copy that only has to be checked.
        quiet = cached and all((cached / file).exists() for file in needed)
        path = huggingface_hub.snapshot_download(
            name,
            revision=revision,
            allow_patterns=needed,
            tqdm_class=_NoBar if quiet else None,
        )
    return Snapshot(name, Path(path).name, path)


def read_config(name: str) -> dict[str, Any]:
    """A model's config.json, without its weights and from the cache where possible."""
    if Path(name).is_dir():
        path = Path(name, "config.json")
    else:
        with _explained(name):
            cached = huggingface_hub.try_to_load_from_cache(name, "config.json")
            found = isinstance(cached, str)
            path = Path(
                str(cached) if found else huggingface_hub.hf_hub_download(name, "config.json")
            )
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"{name} has no readable config.json ({error}).") from None


def needed_files(files: list[str]) -> list[str]:
    """One copy of the weights, as safetensors where there are any, and the small files."""
    paths = [path for path in map(PurePosixPath, files) if path.parts[0] not in _OTHER_RUNTIMES]
    weights = [
        path for path in paths if path.suffix == ".safetensors" and path.stem != "consolidated"
    ]
    covered = {path.parent for path in weights}
    weights += [
        path for path in paths if path.match("pytorch_model*.bin") and path.parent not in covered
    ]
    return [str(path) for path in paths if path.suffix in _SMALL_FILES or path in weights]


def folder_stamp(name: str) -> list[tuple[str, int, int]]:
    """Changes when a model folder is edited; empty for a Hub id."""
    if not Path(name).is_dir():
        return []
    return [
        (path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in _files(Path(name))
    ]


def _files(folder: Path) -> list[Path]:
    # A user's own texts and datastores may lie beside the model.
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "datastore.json")
    paths = (path for path in paths if path.suffix != ".txt" or path.stem in ("merges", "vocab"))
    names = [path.relative_to(folder).as_posix() for path in paths]
    return [folder / name for name in needed_files(sorted(names))]


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in _files(folder):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _cached(name: str, revision: str | None) -> Path | None:
    config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    has_weights = any(path.suffix in {".safetensors", ".bin"} for path in folder.iterdir())
    return folder if has_weights else None


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError:
        raise UserError(f"The model '{name}' is neither a folder nor a Hub id.") from None
    # The Hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        answer = error if isinstance(error, HfHubHTTPError) else error.__cause__
        status = getattr(getattr(answer, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise UserError(
                f"The Hub refused the model {name} ({status}): it is gated, private or misspelt. "
                f"Request access at https://huggingface.co/{name} and run `hf auth login`, or put "
                "its files in a folder and give that folder as the model."
            ) from None
        raise UserError(
            f"Could not download the model {name} ({' '.join(str(error).split())}). Check the "
            "connection and the disk, or put its files in a folder and give that as the model."
        ) from None
