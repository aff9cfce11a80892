"""Learn what a ranking or a plug-in's component needs, for each style."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.rewriting.style_model import artefact_kinds

    benchmarks = BenchmarkModels(StylesSpec(**snakemake.params.styles), inputs)
    benchmarks.fit_and_write(artefact_kinds()[snakemake.wildcards.artefact], snakemake.output[0])
