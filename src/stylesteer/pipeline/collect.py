"""Collect and store the activation statistics of a shard's benchmarks."""

from stylesteer.base.arrays import Floats
from stylesteer.base.storage import StrPath, write_arrays
from stylesteer.corpora.stored import Splits
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.pipeline.specs import StatisticsSpec
from stylesteer.steering.collect import collect


def write_statistics(
    spec: StatisticsSpec, snapshot: Snapshot, splits: Splits, out: StrPath
) -> None:
    model = load(snapshot, spec.dtype)
    arrays: dict[str, Floats] = {}
    for benchmark, styles in spec.styles.items():
        first, second = (splits.texts(benchmark, "train", each, spec.sentences) for each in styles)
        for style, statistics in zip(styles, collect(model, first, second), strict=True):
            arrays |= statistics.arrays(f"{benchmark}/{style}")
    header = {"model": snapshot.identity, "data": splits.digests, "sentences": spec.sentences}
    write_arrays(out, "statistics", arrays, header)
