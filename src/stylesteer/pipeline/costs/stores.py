"""What a datastore costs. Times are of one core, measured with keys of the paper's width."""

from stylesteer.pipeline.costs.work import Work
from stylesteer.steering.datastore.settings import Search

_WIDTH = 1120
_INDEXING_A_KEY = 265e-6
# A query finds its lists, scans a share of all the keys, and measures its neighbours again.
_QUERY, _QUERY_A_KEY, _QUERY_A_NEIGHBOUR = 0.7e-3, 0.22e-9, 1.8e-6
_WRITTEN_MB_A_SECOND = 200
_BESIDES_A_KEY = 72  # bytes: its token, its style and its entry in the index


def store_mb(keys: float, width: float) -> float:
    return keys * (2 * width + _BESIDES_A_KEY) / 1e6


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
