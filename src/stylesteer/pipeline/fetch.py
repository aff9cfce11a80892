"""Put an `evaluate` metric in that library's cache, where a job with no network finds it."""

from stylesteer.base.storage import StrPath, write_json
from stylesteer.pipeline.config import EvaluateMetric
from stylesteer.scores.external import evaluate_scores


def download_metric(metric: EvaluateMetric, out: StrPath) -> None:
    # Some download their own data only when they first compute.
    evaluate_scores(metric, ["The kettle is warm."], [["The kettle is hot."]])
    write_json(out, "fetched metric", {"path": metric.path})
