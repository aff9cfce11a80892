"""Approximate search with faiss: an inverted file of product-quantised keys."""

from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from stylesteer.base.errors import UserError
from stylesteer.base.progress import progress
from stylesteer.steering.datastore import gpu
from stylesteer.steering.datastore.unnamed import UnnamedFile

PROBES = 32
# The counts that faiss allows on a GPU, so that one index serves everywhere.
_QUANTIZERS = (64, 56, 48, 40, 32, 28, 24, 20, 16, 12, 8, 4, 3, 2, 1)
# What faiss asks for to train one centroid.
_KEYS_A_LIST = 39
_KEYS_AT_ONCE = 32_768


def quantizers(width: int) -> int:
    return next(count for count in _QUANTIZERS if width % count == 0)


def build_index(keys: Path | UnnamedFile, count: int, width: int, out: Path | UnnamedFile) -> None:
    """Keys are read a block at a time, so only their 8-bit codes are ever all in memory."""
    lists = min(4096 if count >= 1_000_000 else 2048, count // _KEYS_A_LIST)
    index = faiss.index_factory(width, f"IVF{lists},PQ{quantizers(width)}x8np")
    parts: Any = faiss.downcast_index(faiss.extract_index_ivf(index))
    parts.cp.max_points_per_centroid = _KEYS_A_LIST
    codes = parts.pq.cp
    codes.max_points_per_centroid, codes.min_points_per_centroid, codes.niter = 64, 1, 10
    sample = np.random.default_rng(0).choice(count, lists * _KEYS_A_LIST, replace=False)
    with keys.open("rb") as file:

        def block(start: int, rows: int) -> Any:
            file.seek(start * width * 2)
            return np.fromfile(file, "<f2", rows * width).reshape(-1, width).astype(np.float32)

        def filled(empty: Any) -> Any:
            empty.train(np.concatenate([block(int(start), 1) for start in np.sort(sample)]))
            with progress(count, "Indexing", "keys") as bar:
                for start in range(0, count, _KEYS_AT_ONCE):
                    empty.add(block(start, _KEYS_AT_ONCE))
                    bar.update(min(_KEYS_AT_ONCE, count - start))
            return empty

        # A failed `add` leaves the GPU's copy half changed, so the CPU starts from the first key.
        built = gpu.attempt(lambda: faiss.index_gpu_to_cpu(filled(gpu.copy_of(index))), "Indexing")
        index = built or filled(index)
    with out.open("wb") as file:
        try:
            writer = faiss.PyCallbackIOWriter(file.write)  # type: ignore[attr-defined]
            faiss.write_index(index, writer)
        except RuntimeError as error:
            raise OSError(" ".join(str(error).split())) from None


class Index:
    """On the GPU for as long as that has room for it, and else on the CPU."""

    def __init__(self, path: Path | UnnamedFile) -> None:
        self._path, index = path, _read(path)
        self._on_gpu: Any = gpu.attempt(lambda: gpu.copy_of(index), "Searching")
        self._on_cpu: Any = None if self._on_gpu else index

    def search(self, queries: NDArray[np.float32], k: int) -> NDArray[np.int64]:
        """Ids, [queries, k]; -1 where the probed lists have too few keys."""
        if self._on_gpu:
            if found := gpu.attempt(lambda: self._on_gpu.search(queries, k), "Searching", tries=2):
                return found[1]
            self._on_gpu = None
        self._on_cpu = self._on_cpu or _read(self._path)
        return self._on_cpu.search(queries, k)[1]


def _read(path: Path | UnnamedFile) -> Any:
    try:
        with path.open("rb") as file:
            reader = faiss.PyCallbackIOReader(file.read)  # type: ignore[attr-defined]
            index: Any = faiss.read_index(reader)
    except RuntimeError:
        raise UserError(f"{path} is damaged. Build the datastore again.") from None
    index.nprobe = PROBES
    return index
