"""What a datastore costs. Times are of one core, measured with keys of the paper's width."""

from collections.abc import Collection

from stylesteer.pipeline.costs.work import Work
from stylesteer.steering.datastore.settings import FAISS_SCRATCH_MB, Search

_WIDTH = 1120
_INDEXING_A_KEY = 265e-6
# A query finds its lists, scans a share of all the keys, and measures its neighbours again.
_QUERY, _QUERY_A_KEY, _QUERY_A_NEIGHBOUR = 0.7e-3, 0.22e-9, 1.8e-6
_WRITTEN_MB_A_SECOND = 200
_BESIDES_A_KEY = 72  # bytes: its token, its style and its entry in the index
_INDEXED_A_KEY = 72  # bytes: its id, and the longest code


def store_mb(keys: float, width: float) -> float:
    return keys * (2 * width + _BESIDES_A_KEY) / 1e6


def on_gpu_mb(counts: Collection[float], width: float, search: Search, built: bool) -> float:
    """For stores that are open together: the keys of the small ones, and the others' indexes."""
    exact = sum(count for count in counts if count < search.exact_below)
    indexes = [count * _INDEXED_A_KEY / 1e6 for count in counts if count >= search.exact_below]
    # They are built one at a time, in lists that grow by doubling.
    held = max(sum(indexes), 2 * max(indexes, default=0) * built)
    return exact * 2 * width / 1e6 + held + FAISS_SCRATCH_MB * bool(indexes)


def building(keys: float, width: float, search: Search) -> Work:
    indexing = keys * _INDEXING_A_KEY * width / _WIDTH if keys >= search.exact_below else 0
    size = store_mb(keys, width)
    # It is written, and read again for its index and its checksum.
    return Work(core_seconds=indexing, seconds=3 * size / _WRITTEN_MB_A_SECOND, disk_mb=size)


def searching(queries: float, keys: float, width: float, search: Search) -> Work:
    rescoring = min(keys, search.neighbours) * _QUERY_A_NEIGHBOUR * width / _WIDTH
    if keys < search.exact_below:
        return Work(flops=2 * queries * keys * width, seconds=queries * rescoring)
    return Work(core_seconds=queries * (_QUERY + keys * _QUERY_A_KEY), seconds=queries * rescoring)
