"""Measure each neuron's activity on the train sentences of each style."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.steering.statistics import Statistics

    benchmarks = BenchmarkModels(StylesSpec(**snakemake.params.styles), inputs)
    benchmarks.fit_and_write(Statistics, snakemake.output[0])
