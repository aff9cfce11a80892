"""Any `evaluate` metric as a score of single sentences."""

from collections.abc import Sequence
from typing import Any

import evaluate
import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.settings import unknown
from stylesteer.pipeline.config import EvaluateMetric


def evaluate_scores(
    settings: EvaluateMetric, outputs: Sequence[str], references: Sequence[Sequence[str]]
) -> Floats:
    """NaN where a sentence has no reference."""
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
        if settings.key not in result:
            raise UserError(f"config: scorers.evaluate: {unknown('key', settings.key, result)}")
        return float(np.mean(result[settings.key]))

    pairs = zip(outputs, references, strict=True)
    return np.array([score(output, each) if len(each) else np.nan for output, each in pairs])
