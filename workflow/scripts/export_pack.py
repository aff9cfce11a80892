"""Write a benchmark's style model and judge as a pack."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.base.storage import read_json
    from stylesteer.models.sketch import sample_weights, sketch
    from stylesteer.models.snapshots import read_snapshots
    from stylesteer.packs.contents import Contents
    from stylesteer.packs.models import identity, named
    from stylesteer.packs.saving import save
    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.rewriting.style_model import artefact_kinds

    params, snapshots = snakemake.params, read_snapshots(inputs["models"])
    benchmarks = BenchmarkModels(StylesSpec(**params.styles), inputs)
    [(benchmark, model)], models = benchmarks.items(), benchmarks.models
    model.fit([kind for kind in artefact_kinds().values() if kind.uses_encoder], models)
    judge = read_json(snakemake.input.judges, "judges")["judges"][benchmark]
    for part in judge.keys() & {"classifier", "encoder"}:
        judge[part] = identity(snapshots[judge[part]["name"]])

    roles = {"model": benchmarks.snapshot, "selector": models.find_encoder()}
    roles |= {role: snapshots[name] for role, name in params.scorers.items()}
    identities = {role: identity(snapshot) for role, snapshot in roles.items()}
    contents = Contents(
        model,
        sample_weights(models.language),
        models=identities | {"checker": named(params.checker)},
        counts=[*map(len, model.examples)],
        accuracy=judge["accuracy"],
        judge=judge,
        settings=params.settings,
        methods=params.methods,
        sketch=sketch(models.language),
    )
    # Some of the run's methods need the examples to give the run's outputs.
    save(contents, snakemake.output[0], examples=True)
