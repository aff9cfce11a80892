"""Pin a model, from the Hugging Face Hub or a folder, to the exact files that a run uses.

A model's name is a folder, a Hub id, or `ID@REVISION` with a commit, tag or branch.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HFValidationError

from stylesteer.base.errors import UserError
from stylesteer.base.retrying import retried, status_of
from stylesteer.models import downloads
from stylesteer.models.folders import folder_digest

_ADAPTER = "adapter_config.json"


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
        if Path(self.name).is_dir():  # A relative name moves with its project, and `path` does not.
            return str(Path(self.name).resolve())
        if downloads.is_usable(Path(self.path)):
            return self.path
        return fetch(self.name, self.revision).path

    def base(self) -> "Snapshot | None":
        """The model that this is an adapter of, if it is one."""
        revision = self.revision.partition("+")[2]
        if not revision or not (name := _base_name(self.folder())):
            return None
        return Snapshot(name, revision, name) if Path(name).is_dir() else fetch(name, revision)


def split_revision(name: str) -> tuple[str, str | None]:
    """The Hub id or folder, and the revision that `name` pins, if any."""
    repository, at, revision = name.partition("@")
    return (repository, revision) if at and not Path(name).exists() else (name, None)


def fetch(name: str, revision: str | None = None, recheck: bool = False) -> Snapshot:
    """`revision` is that of an earlier snapshot, and overrides a tag or branch that has moved.

    A whole copy in the cache is used without asking the Hub. New downloads are held to their
    checksums; with `recheck`, earlier ones too.
    """
    _check_name(name)
    if Path(name).is_dir():
        found = folder_digest(Path(name))
        if base := _base_name(name):
            with _as_base_of(name):
                pinned = (revision or "").partition("+")[2] or None
                found += f"+{fetch(base, pinned, recheck).revision}"
        return Snapshot(name, found, str(Path(name).resolve()))
    with _explained(name):
        repository, named = split_revision(name)
        folder = retried(partial(downloads.download, repository, revision or named, recheck))
    return Snapshot(name, folder.name, str(folder))


def read_config(name: str, download: bool = True) -> dict[str, Any]:
    """A model's config.json, without its weights and from the cache where possible.

    An adapter has its base model's.
    """
    _check_name(name)
    if base := _base_name(name):
        with _as_base_of(name):
            return read_config(base, download)
    if Path(name).is_dir():
        path = Path(name, "config.json")
    else:
        with _explained(name):
            repository, revision = split_revision(name)
            path = in_cache(name, "config.json") or Path(
                huggingface_hub.hf_hub_download(
                    repository, "config.json", revision=revision, local_files_only=not download
                )
            )
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"{name} has no readable config.json ({error}).") from None


def in_cache(name: str, file: str, revision: str | None = None) -> Path | None:
    """A file of a Hub model, if it has been downloaded."""
    repository, named = split_revision(name)
    return downloads.cached(repository, file, revision or named)


def _check_name(name: str) -> None:
    path, (repository, revision) = Path(name), split_revision(name)
    if revision == "":
        raise UserError(f"The model {name} lacks a commit, tag or branch after its @.")
    if revision and repository and Path(repository).is_dir():
        raise UserError(f"{repository} is a folder, and so has no revision. Leave out @{revision}.")
    kinds = {each.suffix for each in path.glob("*")}
    only_gguf = ".gguf" in kinds and not kinds & {".safetensors", ".bin"}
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


def folder_stamp(name: str) -> str:
    """Changes when a model folder is edited, but not when it is copied. Empty for a Hub id."""
    stamp = ""
    with suppress(UserError, OSError):  # `fetch` reports a faulty folder.
        if Path(name).is_dir():
            stamp = folder_digest(Path(name))
            stamp += folder_stamp(base) if (base := _base_name(name)) else ""
    return stamp


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError:
        raise UserError(f"The model '{name}' is neither a folder nor a Hub id.") from None
    # The Hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        repository, revision = split_revision(name)
        if revision and status_of(error) == 404:
            raise UserError(
                f"The Hub has no revision '{revision}' of {repository}. After the @, give a "
                f"commit, tag or branch from https://huggingface.co/{repository}."
            ) from None
        if (status := status_of(error)) in (401, 403, 404):
            raise UserError(
                f"The Hub refused the model {name} ({status}): it is gated, private or misspelt. "
                f"Request access at https://huggingface.co/{repository} and run `hf auth login`, "
                "or put its files in a folder and give that folder as the model."
            ) from None
        raise UserError(
            f"Could not download the model {name} ({' '.join(str(error).split())}). Check the "
            "connection and the disk, or put its files in a folder and give that as the model. On "
            "a cluster, build the target `fetch` first."
        ) from None
