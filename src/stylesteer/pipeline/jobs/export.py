"""Write a benchmark's style model and judge as a pack."""

from typing import Any

from stylesteer.base.storage import Inputs, read_json
from stylesteer.models.sketch import sample_weights, sketch
from stylesteer.models.snapshots import read_snapshots
from stylesteer.pipeline.jobs.style_models import StyleModels, StyleModelsSpec
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.models import identity, named
from stylesteer.rewriting.style_model import artefact_kinds


def write_pack(
    spec: StyleModelsSpec,
    scorers: dict[str, str],
    checker: str,
    settings: dict[str, Any],
    methods: dict[str, Any],
    inputs: Inputs,
    out: str,
) -> None:
    benchmarks, snapshots = StyleModels(spec, inputs), read_snapshots(inputs["models"])
    [(benchmark, model)], models = benchmarks.items(), benchmarks.models
    model.fit([kind for kind in artefact_kinds().values() if kind.uses_encoder], models)
    judge = read_json(inputs["judges"][0], "judges")["judges"][benchmark]
    for part in judge.keys() & {"classifier", "encoder"}:
        judge[part] = identity(snapshots[judge[part]["name"]])

    assert model.examples
    roles = {"model": benchmarks.snapshot, "selector": models.find_encoder()}
    roles |= {role: snapshots[name] for role, name in scorers.items()}
    Contents(
        model,
        sample_weights(models.language),
        models={role: identity(snapshot) for role, snapshot in roles.items()}
        | {"checker": named(checker)},
        counts=[*map(len, model.examples)],
        accuracy=judge["accuracy"],
        judge=judge,
        settings=settings,
        methods=methods,
        sketch=sketch(models.language),
    ).write(out)
