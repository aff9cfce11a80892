"""The names that a further score may not take."""

from collections.abc import Sequence

from stylesteer.base.errors import UserError
from stylesteer.pipeline.config import EvaluateMetric
from stylesteer.pipeline.targets import SCORES

_COLUMNS = {*SCORES, "model", "benchmark", "source", "target", "method", "split", "id", "input"}
_COLUMNS |= {"references", "output", "raw", "stop", "tokens", "k", "mask_size", "n", "hit", "flaw"}
_COLUMNS |= {"copied", "style_probability", "bleu", "chrf", "well_formed", "no_perplexity"}
_COLUMNS |= {"candidates", "flagged", "flag_rate", "moved", "source_probability"}


def check_metric_names(metrics: Sequence[EvaluateMetric]) -> None:
    names = [metric.name for metric in metrics]
    for name in names:
        if name in _COLUMNS or names.count(name) > 1:
            raise UserError(f"config: scorers.evaluate: the column '{name}' is taken. Rename it.")
