"""The activation statistics of a shard's benchmarks, on disk."""

from collections.abc import Iterable

from stylesteer.models.hub import Snapshot
from stylesteer.pipeline.snapshots import check_made_by, identity
from stylesteer.pipeline.specs import StatisticsSpec
from stylesteer.pipeline.splits import Splits
from stylesteer.steering.statistics import Floats, Statistics
from stylesteer.storage import StrPath, read_arrays, write_arrays


def write_statistics(
    spec: StatisticsSpec, snapshot: Snapshot, splits: Splits, out: StrPath
) -> None:
    # Imported here so that reading statistics needs no torch.
    from stylesteer.models.language_model import load
    from stylesteer.steering.collect import collect

    model = load(snapshot, spec.dtype)
    arrays: dict[str, Floats] = {}
    for benchmark, styles in spec.styles.items():
        first, second = (splits.texts(benchmark, "train", each, spec.sentences) for each in styles)
        for style, statistics in zip(styles, collect(model, first, second), strict=True):
            arrays |= statistics.arrays(f"{benchmark}/{style}")
    header = {"model": identity(snapshot), "data": splits.digests, "sentences": spec.sentences}
    write_arrays(out, "statistics", arrays, header)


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
