"""Config that is well-formed but cannot work, found before any job starts."""

from collections.abc import Mapping, Sequence

from stylesteer.decoding.layers import candidate_layers
from stylesteer.decoding.settings import DolaSettings
from stylesteer.errors import UserError
from stylesteer.models.families import Shape
from stylesteer.pipeline.config import EvaluateMetric
from stylesteer.pipeline.targets import SCORES
from stylesteer.rewriting.method import Method

_COLUMNS = {*SCORES, "model", "benchmark", "source", "target", "method", "split", "id", "input"}
_COLUMNS |= {"references", "output", "raw", "stop", "tokens", "k", "mask_size", "n", "hit", "flaw"}
_COLUMNS |= {"copied", "style_probability", "bleu", "chrf", "well_formed", "no_perplexity"}
_COLUMNS |= {"candidates", "flagged", "flag_rate"}


def check_against_model(
    name: str, shape: Shape, methods: Mapping[str, Method], where: str = "config"
) -> None:
    """`methods` maps the config key to blame to a method that will run."""
    for key, attempt in ((k, each) for k, method in methods.items() for each in method.attempts):
        if attempt.mask and attempt.mask.k and attempt.mask.k > shape.neurons:
            raise UserError(
                f"{where}: {key}: k = {attempt.mask.k} is more than the {shape.neurons} neurons of "
                f"{name} ({shape.layers} layers x {shape.ffn_width}). Use {shape.neurons} at most."
            )
        if isinstance(attempt.decoding, DolaSettings):
            try:
                candidate_layers(attempt.decoding.layers, shape.layers, tied=False)
            except UserError as error:
                raise UserError(f"{where}: {key}, with {name}: {error}") from None


def check_metric_names(metrics: Sequence[EvaluateMetric]) -> None:
    names = [metric.name for metric in metrics]
    for name in names:
        if name in _COLUMNS or names.count(name) > 1:
            raise UserError(f"config: scorers.evaluate: the column '{name}' is taken. Rename it.")
