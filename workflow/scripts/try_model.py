"""Load a model, and take it from statistics to a few outputs in each direction."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import time
    from itertools import groupby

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
    generation, trials = dict(snakemake.params.generation), []
    instructions = generation.pop("instructions", {})
    for own, directions in groupby(spec.directions, lambda each: instructions.get(each[0])):
        settings = Generation(**generation | ({"instruction": own} if own else {}))
        rewriter = Rewriter(Engine(model, backend=settings.backend), settings)
        trials.append((spec.model_copy(update={"directions": [*directions]}), benchmarks, rewriter))
        check_longest(*trials[-1])
    for each in benchmarks.values():
        each.fit([Statistics], benchmarks.models)

    start = time.monotonic()
    records = pd.DataFrame(record for trial in trials for record in output_records(*trial))
    devices = sorted({str(each.device) for each in model.network.parameters()})
    facts = {"devices": ", ".join(devices), "dtype": model.precision}
    facts["seconds"] = f"{time.monotonic() - start:.1f}"
    write_frame(snakemake.output[0], "trial outputs", records, benchmarks.snapshot.identity | facts)
