"""A datastore: a folder of keys and next tokens, written as a stream and read by memory map."""

import mmap
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header, StrPath, digest, read_json, write_json
from stylesteer.models.caching import crc32, remembered
from stylesteer.steering.datastore.search import Neighbours, exact_ids, rescored
from stylesteer.steering.datastore.settings import Search
from stylesteer.steering.datastore.states import TokenStates
from stylesteer.steering.datastore.unnamed import UnnamedFile, UnnamedFolder

HEADER, INDEX = "datastore.json", "index.faiss"
# Raw little-endian arrays with one entry for each key. Token ids outgrow 16 bits.
ARRAYS = {"keys": "<f2", "values": "<i4", "styles": "<f4"}
# A file up to this size is read each time that it is opened, and a larger one once it has changed.
_CHECKED_BYTES = 1 << 30

Folder = Path | UnnamedFolder


class Writer:
    def __init__(self, folder: Folder, files: ExitStack) -> None:
        self.count = self.width = 0
        paths = {name: folder / f"{name}.bin" for name in ARRAYS}
        self._files = {name: files.enter_context(path.open("wb")) for name, path in paths.items()}

    def add(self, states: TokenStates, among: Tensor | bool = True) -> None:
        chosen = ~states.first & among
        keys = states.keys.cpu()[chosen].half()
        if not keys.isfinite().all():
            raise UserError("The model gave keys that are NaN, or too large for 16 bits.")
        tensors = {"keys": keys, "values": states.targets[chosen], "styles": states.styles[chosen]}
        for name, tensor in tensors.items():
            self._files[name].write(tensor.numpy().astype(ARRAYS[name]).tobytes())
        self.count, self.width = self.count + len(keys), keys.shape[1]


@contextmanager
def writing(folder: Folder, model: Header, search: Search) -> Iterator[Writer]:
    """`model` is an identity. The header comes last, so a store with one is whole."""
    if isinstance(folder, Path):
        folder.mkdir(parents=True)
    with ExitStack() as files:
        writer = Writer(folder, files)
        yield writer
    if not writer.count:
        raise UserError(
            f"The datastore {folder.name} has no text. Use more documents, or widen the subset."
        )
    names = [f"{name}.bin" for name in ARRAYS]
    if writer.count >= search.exact_below:
        from stylesteer.steering.datastore.index import build_index

        build_index(folder / "keys.bin", writer.count, writer.width, folder / INDEX)
        names.append(INDEX)
    held = {name: _measure(folder / name) for name in sorted(names)}
    header = {"model": model, "count": writer.count, "width": writer.width, "files": held}
    header["retrieval"] = {"lambda": 0.25, "T": 1.0, "neighbours": search.neighbours}
    _write_header(folder, header)


class Datastore:
    def __init__(self, folder: StrPath | UnnamedFolder, model: Header) -> None:
        """Refuses a `model` that did not build it: its keys would mean nothing."""
        self.folder = folder = Path(folder) if isinstance(folder, str) else folder
        header = _checked_header(folder, model) if isinstance(folder, Path) else folder.header
        self.header = header
        self.keys = self._map("keys").reshape(header["count"], header["width"])
        self.values, self.styles = self._map("values"), self._map("styles")
        self.digest = digest(header["files"])
        self._index: Any = None
        self._resident: Tensor | None = None  # a small store's keys, copied to a GPU once

    @property
    def indexed(self) -> bool:
        return INDEX in self.header["files"]

    def search(self, queries: Tensor, k: int) -> Neighbours:
        if not self.indexed and not queries.is_cpu:
            if self._resident is None:
                self._resident = torch.tensor(self.keys, device=queries.device)
            return rescored(self.keys, queries, exact_ids(self._resident, queries, k))
        if not self.indexed:
            return rescored(self.keys, queries, exact_ids(self.keys, queries, k))
        if self._index is None:
            from stylesteer.steering.datastore.index import Index

            self._index = Index(self.folder / INDEX)
        ids = self._index.search(np.ascontiguousarray(queries.cpu().numpy()), k)
        return rescored(self.keys, queries, torch.from_numpy(ids))

    def tokens(self, neighbours: Neighbours) -> Tensor:
        return torch.from_numpy(self.values[neighbours.ids.clamp_min(0).numpy()]).long()

    def remember(self, weight: float, temperature: float) -> None:
        """Make these the store's own lambda and T."""
        self.header["retrieval"] |= {"lambda": weight, "T": temperature}
        _write_header(self.folder, self.header)

    def _map(self, name: str) -> NDArray[Any]:
        with (self.folder / f"{name}.bin").open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        # Neighbours are scattered, so reading ahead in a store larger than memory is waste.
        if len(mapped) > _CHECKED_BYTES and hasattr(mmap, "MADV_RANDOM"):
            mapped.madvise(mmap.MADV_RANDOM)
        return np.frombuffer(mapped, ARRAYS[name])


def _checked_header(folder: Path, model: Header) -> Header:
    header = read_json(folder / HEADER, "datastore")
    if header["model"]["revision"] != model["revision"]:
        raise UserError(
            f"The datastore {folder} was built with {header['model']['name']} "
            f"({header['model']['revision'][:12]}), not with {model['name']} "
            f"({model['revision'][:12]}). Use that model, or build the datastore again."
        )
    for name, (size, checksum) in header["files"].items():
        path = folder / name
        if not path.is_file() or path.stat().st_size != size or _measure(path)[1] != checksum:
            raise UserError(f"{path} is missing or damaged. Build the datastore again.")
    return header


def _write_header(folder: Folder, header: Header) -> None:
    if isinstance(folder, UnnamedFolder):
        folder.header = header
    else:
        write_json(folder / HEADER, "datastore", header)


def _measure(path: Path | UnnamedFile) -> tuple[int, int]:
    """Its size and its checksum."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
    if size <= _CHECKED_BYTES or isinstance(path, UnnamedFile):
        return size, int(_checksum(path))
    return size, int(remembered("checksums", path, _checksum))


def _checksum(path: Path | UnnamedFile) -> bytes:
    with path.open("rb") as file:
        return b"%d" % crc32(file)
