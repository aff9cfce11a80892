"""Build a datastore of each style's train sentences."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.base.storage import replacing
    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.steering.components.retrieval import StyleDatastore

    benchmarks = BenchmarkModels(StylesSpec(**snakemake.params.styles), inputs)
    with replacing(snakemake.output[0]) as folder:
        for name, model in benchmarks.items():
            for place, style in enumerate(model.styles):
                model.fit_folder(StyleDatastore, place, benchmarks.models, folder / name / style)
