"""Any `evaluate` metric as a score of single sentences."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.registry import register
from stylesteer.base.settings import Name, Settings, check_known
from stylesteer.scores.score import Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


class EvaluateMetric(Settings):
    name: Name  # of its column
    path: str  # what `evaluate.load` is given
    key: str  # of the number, in what `compute` returns
    against: Literal["input", "references"] = "input"
    arguments: dict[str, Any] = {}


@register("evaluate")
class External(Score):
    title = ""
    skips_flagged = True

    metric: EvaluateMetric

    @property
    def label(self) -> str:
        return self.metric.name

    def files(self) -> list[Path]:
        """With the metric's own file, where it is on this disk."""
        path = Path(self.metric.path).absolute()
        return [*super().files(), *filter(Path.is_file, [path, path / f"{path.name}.py"])]

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
        human = self.metric.against == "references"
        references = records["references"] if human else [[each] for each in records["input"]]
        return evaluate_scores(self.metric, records["output"], references)


def evaluate_scores(
    settings: EvaluateMetric, outputs: Sequence[str], references: Sequence[Sequence[str]]
) -> Floats:
    """NaN where a sentence has no reference."""
    import evaluate

    try:
        metric = evaluate.load(settings.path, keep_in_memory=True)
    except (OSError, ImportError) as error:
        raise UserError(f"evaluate could not load '{settings.path}': {error}") from None
    forms = metric.features if isinstance(metric.features, list) else [metric.features]
    # Some metrics take a list of references for each output, others a single one.
    several = any(hasattr(form.get("references"), "feature") for form in forms)

    def score(output: str, each: Sequence[str]) -> float:
        given: dict[str, Any] = {"predictions": [output]}
        if "references" in forms[0]:
            given["references"] = [list(each) if several else each[0]]
        result = metric.compute(**given, **settings.arguments)
        check_known("key", [settings.key], result, "config: scorers.evaluate")
        return float(np.mean(result[settings.key]))

    pairs = zip(outputs, references, strict=True)
    return np.array([score(output, each) if len(each) else np.nan for output, each in pairs])
