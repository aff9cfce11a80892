"""Load a model, and take it from statistics to a few outputs in each direction."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import time

    import pandas as pd

    from stylesteer.base.storage import write_frame
    from stylesteer.engine.loop import Engine
    from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec
    from stylesteer.rewriting.generating import check_longest, output_records
    from stylesteer.rewriting.records import RecordsSpec
    from stylesteer.rewriting.rewriter import Rewriter
    from stylesteer.rewriting.settings import Generation
    from stylesteer.steering.statistics import Statistics

    spec = RecordsSpec(**snakemake.params.records)
    benchmarks = BenchmarkModels(StylesSpec(**snakemake.params.styles), inputs)
    model = benchmarks.models.language
    rewriter = Rewriter(Engine(model), Generation(**snakemake.params.generation))
    check_longest(spec, benchmarks, rewriter)
    for each in benchmarks.values():
        each.fit([Statistics], benchmarks.models)

    start = time.monotonic()
    records = pd.DataFrame(output_records(spec, benchmarks, rewriter))
    devices = sorted({str(each.device) for each in model.network.parameters()})
    facts = {"devices": ", ".join(devices), "dtype": model.precision}
    facts["seconds"] = f"{time.monotonic() - start:.1f}"
    write_frame(snakemake.output[0], "trial outputs", records, benchmarks.snapshot.identity | facts)
