"""Download what a run needs, so that its other jobs need no network."""

from dataclasses import asdict
from pathlib import Path

from stylesteer.base.storage import Inputs, write_json
from stylesteer.corpora.download import download, download_dataset
from stylesteer.corpora.sources import Dataset, File
from stylesteer.models.hub import fetch
from stylesteer.models.snapshots import read_snapshots
from stylesteer.scores.per_sentence.external import EvaluateMetric, evaluate_scores


def pin_model(name: str, out: str) -> None:
    write_json(out, "model snapshot", asdict(fetch(name, recheck=True)))


def restore_models(inputs: Inputs) -> None:
    """Download what the Hub's cache has lost of each, at the same commit."""
    for snapshot in read_snapshots(inputs["models"]).values():
        if not Path(snapshot.name).is_dir():
            fetch(snapshot.name, snapshot.revision)


def fetch_source(source: File | Dataset, out: Path) -> None:
    if isinstance(source, File):
        download(source, out)
    else:
        download_dataset(source, out)


def fetch_metric(metric: EvaluateMetric, out: str) -> None:
    """Into the cache of `evaluate`. Some download their own data only when they first compute."""
    evaluate_scores(metric, ["The kettle is warm."], [["The kettle is hot."]])
    write_json(out, "fetched metric", {"path": metric.path})
