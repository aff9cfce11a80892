"""A benchmark's prepared sentences, on disk."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from stylesteer.pipeline.config import CountOrAll
from stylesteer.pipeline.specs import PrepareSpec
from stylesteer.storage import StrPath, digest, read_frame, write_frame, write_json


def write_splits(
    spec: PrepareSpec, data_dir: StrPath, download_dir: StrPath, splits: StrPath, filters: StrPath
) -> None:
    from stylesteer.data.prepare import prepare  # Its detokeniser is slow to import.

    frame, report = prepare(spec.benchmark, Path(data_dir), Path(download_dir), spec.seed)
    data = digest(frame[["split", "style", "text", "references"]].to_numpy().tolist())
    write_frame(splits, "splits", frame, {"benchmark": spec.benchmark.name, "data": data})
    write_json(filters, "filter report", {**report, "data": data})


class Splits:
    def __init__(self, paths: Iterable[StrPath]) -> None:
        stored = [read_frame(path, "splits") for path in paths]
        self._frames = {header["benchmark"]: frame for frame, header in stored}
        self.digests = {header["benchmark"]: header["data"] for _, header in stored}

    def rows(
        self, benchmark: str, split: str, style: str, count: CountOrAll = "all"
    ) -> pd.DataFrame:
        frame = self._frames[benchmark]
        rows = frame[(frame["split"] == split) & (frame["style"] == style)]
        return rows if count == "all" else rows.head(count)

    def texts(self, benchmark: str, split: str, style: str, count: CountOrAll = "all") -> list[str]:
        return self.rows(benchmark, split, style, count)["text"].tolist()
