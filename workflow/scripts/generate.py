"""Run a group of methods on a shard of directions, with one load of the model."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from pathlib import Path

    from stylesteer.engine.loop import Engine
    from stylesteer.models.environment import environment
    from stylesteer.models.snapshots import read_snapshot
    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.rewriting.generating import output_records, prompts
    from stylesteer.rewriting.records import RecordsSpec
    from stylesteer.rewriting.rewriter import Rewriter
    from stylesteer.rewriting.saved import SavedCompletions
    from stylesteer.rewriting.settings import Generation

    params = snakemake.params
    spec, generation = RecordsSpec(**params.records), Generation(**params.generation)
    benchmarks = BenchmarkModels(StylesSpec(**params.styles), inputs)
    model, snapshot = benchmarks.models.language, benchmarks.snapshot
    saved = SavedCompletions(Path(params.completions), [snapshot.revision, model.precision])
    rewriter = Rewriter(Engine(model, backend=generation.backend), generation, saved)
    spec.write(
        snakemake.output[0],
        output_records(spec, benchmarks, rewriter),
        benchmarks.splits,
        model=snapshot.identity,
        other_models=[read_snapshot(e).identity for e in (*inputs["selector"], *inputs["checker"])],
        settings={"generation": generation.model_dump()},
        prompts=[*prompts(spec, benchmarks, rewriter)],
        made_with=environment(),
    )
