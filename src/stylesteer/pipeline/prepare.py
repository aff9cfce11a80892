"""Prepare a benchmark and store its splits."""

from pathlib import Path

from stylesteer.base.storage import StrPath, digest, write_frame, write_json
from stylesteer.corpora.prepare import prepare
from stylesteer.pipeline.specs import PrepareSpec


def write_splits(
    spec: PrepareSpec, data_dir: StrPath, download_dir: StrPath, splits: StrPath, filters: StrPath
) -> None:
    frame, report = prepare(
        spec.benchmark, Path(data_dir).expanduser(), Path(download_dir), spec.seed
    )
    data = digest(frame[["split", "style", "text", "references"]].to_numpy().tolist())
    write_frame(splits, "splits", frame, {"benchmark": spec.benchmark.name, "data": data})
    write_json(filters, "filter report", {**report, "data": data})
