"""Stored files: written whole or not at all, and labelled with their format and its version."""

import glob
import hashlib
import json
import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylesteer.base.errors import UserError
from stylesteer.base.migrations import migrate_frame, migrate_header

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

# Of the formats that are past version 1. Raise one only together with a migration.
FORMAT_VERSIONS = {"style pack": 2}
_KEY = "stylesteer"
# Users name these files, and may name a wrong one. So the advice must not be to delete it.
_NAMED_BY_USERS = {
    "style pack": "Give first the pack that `stylesteer learn` wrote, and then your text.",
    "neurons": "Give a file that `stylesteer neurons --masks` or the target `neurons` wrote.",
    "datastore": "Give a folder that `stylesteer datastore` wrote.",
}

StrPath = str | Path
Header = dict[str, Any]
# The files that a job reads and writes, by the names that its rule gives them.
Inputs = Mapping[str, Sequence[StrPath]]
Outputs = Mapping[str, StrPath]


def digest(value: Any) -> str:
    """A short, stable hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def seed_for(*keys: Any) -> int:
    """A 60-bit seed that depends only on `keys`, not on what else is being generated."""
    return int(digest(keys)[:15], 16)


@contextmanager
def replacing(path: StrPath, private: bool = False) -> Iterator[Path]:
    """Yield a temporary path. What is made there becomes `path` if the block succeeds.

    A link is followed, and a file that is replaced passes on its permissions. But a file or
    folder that is `private` is for its owner only. So is all work in progress.
    """
    path = Path(os.path.realpath(path))
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    temporary = scratch / path.name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A killed writer leaves its temporary file, which can be very large.
        for stale in path.parent.glob(f".{glob.escape(path.name)}.????????.partial"):
            _remove(stale)
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise UserError(f"{path} is a device or a pipe. Name a file.")
        scratch.mkdir(stat.S_IRWXU)
        yield temporary
        for written in filter(Path.is_file, [temporary, *temporary.rglob("*")]):
            with written.open("rb+") as file:
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        if private:
            temporary.chmod(temporary.stat().st_mode & stat.S_IRWXU)
        if temporary.is_dir() and path == Path.cwd() and not any(path.iterdir()):
            # Replacing the working folder would leave the user's shell in a deleted one.
            for made in temporary.iterdir():
                made.replace(path / made.name)
        else:
            temporary.replace(path)
    except OSError as error:
        raise UserError(f"Could not write {path}: {error.strerror or error}.") from None
    finally:
        _remove(scratch)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def write_json(path: StrPath, kind: str, content: Mapping[str, Any]) -> None:
    write_text(path, json.dumps(_labelled(kind, content), ensure_ascii=False, indent=1) + "\n")


def read_json(path: StrPath, kind: str) -> Header:
    with _reading(path, kind):
        return _checked(json.loads(Path(path).read_bytes()), path, kind)


def write_frame(path: StrPath, kind: str, frame: "pd.DataFrame", header: Header) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.Table.from_pandas(frame, preserve_index=False)
    metadata = {**table.schema.metadata, _KEY: json.dumps(_labelled(kind, header))}
    with replacing(path) as temporary:
        pq.write_table(table.replace_schema_metadata(metadata), temporary, write_page_checksum=True)


def read_frame(path: StrPath, kind: str) -> tuple["pd.DataFrame", Header]:
    import pyarrow.parquet as pq

    with _reading(path, kind):
        header = read_header(path, kind)
        frame = pq.ParquetFile(path, page_checksum_verification=True).read().to_pandas()
        return migrate_frame(kind, frame), header


def read_header(path: StrPath, kind: str) -> Header:
    """The header of a frame, without reading its rows."""
    import pyarrow.parquet as pq

    with _reading(path, kind):
        return _checked(json.loads(pq.read_schema(path).metadata[_KEY.encode()]), path, kind)


def write_arrays(
    path: StrPath, kind: str, arrays: Mapping[str, "NDArray[Any]"], header: Header
) -> None:
    import numpy as np
    from safetensors.numpy import save

    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = _labelled(kind, header)
    label = json.dumps({**header, "checksum": _checksum(arrays, header)})
    with replacing(path) as temporary:
        temporary.write_bytes(save(arrays, {_KEY: label}))


def read_arrays(path: StrPath, kind: str) -> tuple[dict[str, "NDArray[Any]"], Header]:
    from safetensors import SafetensorError, safe_open

    with _reading(path, kind, SafetensorError), safe_open(path, "np") as file:
        stored = json.loads(file.metadata()[_KEY])
        header = _checked(stored, path, kind)
        arrays = {name: file.get_tensor(name) for name in list(file.keys())}
        del stored["checksum"]
        if header.pop("checksum") != _checksum(arrays, stored):
            raise ValueError("its checksum is wrong")
        return arrays, header


def _checksum(arrays: Mapping[str, "NDArray[Any]"], header: Header) -> str:
    checksum = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        checksum.update(arrays[name].tobytes())
    return checksum.hexdigest()


def _labelled(kind: str, content: Mapping[str, Any]) -> Header:
    return {"format": kind, "version": FORMAT_VERSIONS.get(kind, 1), **content}


def _checked(header: Header, path: StrPath, kind: str) -> Header:
    if header["format"] != kind:
        raise UserError(f"{path} holds {header['format']}, not {kind}.")
    if header["version"] > FORMAT_VERSIONS.get(kind, 1):
        raise UserError(f"{path} was written by a later stylesteer. Upgrade to open it.")
    content = {key: value for key, value in header.items() if key not in ("format", "version")}
    migrate_header(kind, content)
    return content


@contextmanager
def _reading(path: StrPath, kind: str, *more: type[Exception]) -> Iterator[None]:
    damage: tuple[type[Exception], ...] = (OSError, ValueError, KeyError, TypeError, *more)
    try:
        yield
    except FileNotFoundError:
        raise UserError(f"There is no file {path}.") from None
    except damage as error:
        cause = " ".join(str(error).split())
        fix = _NAMED_BY_USERS.get(kind, "Delete it and make it again.")
        raise UserError(f"{path} is damaged or is not a {kind} file ({cause}). {fix}") from None
