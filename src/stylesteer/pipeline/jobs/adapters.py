"""Train the adapters of a shard's benchmarks."""

from pathlib import Path

from stylesteer.base.storage import Inputs
from stylesteer.pipeline.jobs.style_models import StyleModels, StyleModelsSpec
from stylesteer.rewriting.settings import Generation
from stylesteer.rewriting.teaching import Teacher
from stylesteer.steering.components.adapter import AdapterWeights


def write_adapters(
    spec: StyleModelsSpec,
    generation: Generation,
    seed: int,
    checkpoints: Path,
    inputs: Inputs,
    out: str,
) -> None:
    benchmarks = StyleModels(spec, inputs)
    for name, model in benchmarks.items():
        opinions = model.styles if name in benchmarks.opposite else []
        Teacher(model, benchmarks.models, generation, seed, opinions, checkpoints).teach()
    benchmarks.write(AdapterWeights, out)
