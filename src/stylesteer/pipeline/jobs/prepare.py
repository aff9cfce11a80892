"""Prepare a benchmark and store its splits."""

from pathlib import Path

from stylesteer.base.storage import Outputs, digest, write_frame, write_json
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.prepare import prepare


def write_splits(
    benchmark: Benchmark, seed: int, data_dir: Path, download_dir: Path, outputs: Outputs
) -> None:
    frame, report = prepare(benchmark, data_dir, download_dir, seed)
    data = digest(frame[["split", "style", "text", "references"]].to_numpy().tolist())
    write_frame(outputs["splits"], "splits", frame, {"benchmark": benchmark.name, "data": data})
    write_json(outputs["filters"], "filter report", {**report, "data": data})
