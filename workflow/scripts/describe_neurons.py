"""Store each style's mask, with a description of each of its neurons."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.models.environment import environment
    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.rewriting.inside import Inside
    from stylesteer.steering.neurons.masks import write_masks

    benchmarks = BenchmarkModels(StylesSpec(**snakemake.params.styles), inputs)
    found = {name: Inside(model, benchmarks.models) for name, model in benchmarks.items()}
    masks = {f"{name}/{style}": e for name, own in found.items() for style, e in own.masks.items()}
    header = {"model": benchmarks.snapshot.identity, "made_with": environment()}
    header["neurons"] = {name: own.neurons for name, own in found.items()}
    write_masks(snakemake.output[0], masks, header)
