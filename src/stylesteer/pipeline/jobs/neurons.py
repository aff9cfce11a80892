"""Store the masks of a shard's styles, with a description of each neuron."""

from stylesteer.base.storage import Inputs
from stylesteer.pipeline.jobs.style_models import StyleModels, StyleModelsSpec
from stylesteer.rewriting.inside import Inside
from stylesteer.steering.neurons.masks import write_masks


def write_neurons(spec: StyleModelsSpec, inputs: Inputs, out: str) -> None:
    benchmarks = StyleModels(spec, inputs)
    found = {name: Inside(model, benchmarks.models) for name, model in benchmarks.items()}
    masks = {f"{name}/{style}": e for name, own in found.items() for style, e in own.masks.items()}
    neurons = {name: own.neurons for name, own in found.items()}
    write_masks(out, masks, {"model": benchmarks.snapshot.identity, "neurons": neurons})
