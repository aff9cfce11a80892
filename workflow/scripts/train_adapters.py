"""Train an adapter toward each style, on pairs that the model writes."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from pathlib import Path

    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.rewriting.settings import Generation
    from stylesteer.rewriting.teaching import Teacher
    from stylesteer.steering.components.adapter import AdapterWeights

    benchmarks = BenchmarkModels(StylesSpec(**snakemake.params.styles), inputs)
    generation, seed = Generation(**snakemake.params.generation), snakemake.params.seed
    checkpoints = Path(snakemake.params.checkpoints)
    for name, model in benchmarks.items():
        opinions = model.styles if name in benchmarks.opposite else []
        Teacher(model, benchmarks.models, generation, seed, opinions, checkpoints).teach()
    benchmarks.fit_and_write(AdapterWeights, snakemake.output[0])
