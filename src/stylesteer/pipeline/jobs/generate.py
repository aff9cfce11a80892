"""Run a group of methods on a shard of directions, with one load of the model."""

from functools import cache, partial
from pathlib import Path

from stylesteer.base.progress import progress
from stylesteer.base.storage import Inputs
from stylesteer.engine.loop import Engine
from stylesteer.pipeline.jobs.records import Record, RecordsSpec
from stylesteer.pipeline.jobs.style_models import StyleModels, StyleModelsSpec
from stylesteer.rewriting.candidates import Input, rewrite_all
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.rewriting.settings import Generation


def write_outputs(
    spec: RecordsSpec,
    styles: StyleModelsSpec,
    generation: Generation,
    batch_size: int | None,
    completions: Path,
    inputs: Inputs,
    out: str,
) -> None:
    benchmarks = StyleModels(styles, inputs)
    model, snapshot = benchmarks.models.language, benchmarks.snapshot
    saved = SavedCompletions(completions, [snapshot.revision, model.precision])
    records = output_records(
        spec, benchmarks, Rewriter(Engine(model, batch_size), generation, saved)
    )
    spec.write(
        out, records, benchmarks.splits, snapshot.identity, generation=generation.model_dump()
    )


def output_records(spec: RecordsSpec, benchmarks: StyleModels, rewriter: Rewriter) -> list[Record]:
    models, inputs, records = benchmarks.models, [], []
    for name, method in spec.methods.items():
        method.check(models.language.shape, f"config: methods.{name}, with {spec.model}")
    for benchmark, source, target in spec.directions:
        model = benchmarks[benchmark]
        places, opposite = (
            (model.place(source), model.place(target)),
            benchmark in benchmarks.opposite,
        )
        pair_for = cache(partial(model.pair, *places, models, opposite=opposite))
        for method, record in spec.blank_records(benchmarks.splits, (benchmark, source, target)):
            pair = pair_for(record["seed"])
            for component in method.components:
                record.update(component.columns(pair))
            inputs.append(Input(record["input"], method, pair))
            records.append(record)

    most = sum(len(each.method.attempts) for each in inputs)
    with progress(most, f"Generating {next(iter(spec.methods))}", "outputs") as bar:
        outputs = rewrite_all(rewriter, inputs, bar.update)
    return [record | each.record() for record, each in zip(records, outputs, strict=True)]
