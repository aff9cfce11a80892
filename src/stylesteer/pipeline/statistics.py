"""Read stored activation statistics. Needs no torch."""

from collections.abc import Iterable

from stylesteer.base.storage import StrPath, read_arrays
from stylesteer.models.hub import Snapshot
from stylesteer.models.snapshots import check_made_by
from stylesteer.steering.statistics import Statistics


def read_statistics(
    paths: Iterable[StrPath], snapshot: Snapshot
) -> dict[tuple[str, str], Statistics]:
    """By benchmark and style."""
    found = {}
    for path in paths:
        arrays, header = read_arrays(path, "statistics")
        check_made_by(snapshot, header["model"], path)
        for benchmark, style, _ in (name.split("/") for name in arrays):
            found[benchmark, style] = Statistics.from_arrays(arrays, f"{benchmark}/{style}")
    return found
