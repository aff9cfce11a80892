"""Run methods on a benchmark's sentences, all in the same batches."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from stylesteer.base.errors import UserError
from stylesteer.base.progress import progress
from stylesteer.base.storage import Header
from stylesteer.corpora.benchmark import Direction
from stylesteer.engine.loop import check_fits
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.rewriting.benchmark_models import BenchmarkModels
from stylesteer.rewriting.candidates import Input, rewrite_all
from stylesteer.rewriting.records import Record, RecordsSpec
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import PromptKind


def output_records(
    spec: RecordsSpec, benchmarks: BenchmarkModels, rewriter: Rewriter
) -> list[Record]:
    models, inputs, records = benchmarks.models, [], []
    for name, method in spec.methods.items():
        method.check(models.language.shape, f"config: methods.{name}, with {spec.model}")
    for benchmark, source, target in spec.directions:
        model, opposite = benchmarks[benchmark], benchmark in benchmarks.opposite
        places = model.place(source), model.place(target)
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


def prompts(spec: RecordsSpec, benchmarks: BenchmarkModels, rewriter: Rewriter) -> Iterator[Header]:
    """Each prompt as the model reads it, with placeholders for the sentence and any examples."""
    users: dict[tuple[PromptKind, tuple[str, ...]], dict[str, None]] = defaultdict(dict)
    for name, method in spec.methods.items():
        for attempt in method.attempts:
            shows = any(each.provides == "examples" for each in attempt.components)
            users[attempt.prompt, ("{examples}",) * shows][name] = None
    for (kind, examples), methods in users.items():
        for direction in spec.directions:
            words = _words(benchmarks, direction)
            task = Task("{sentence}", *words, Greedy(), examples=examples, prompt=kind)
            text = benchmarks.models.language.tokenizer.decode(rewriter.request(task).prompt)
            yield {"direction": direction, "methods": [*methods], "text": text}


def check_longest(spec: RecordsSpec, benchmarks: BenchmarkModels, rewriter: Rewriter) -> None:
    """Refuse a validation or test sentence that the model has no room for."""
    for direction in spec.directions:
        (name, source, _), words = direction, _words(benchmarks, direction)
        splits = (benchmarks.splits.texts(name, split, source) for split in ("validation", "test"))
        requests = (rewriter.request(Task(e, *words, Greedy())) for texts in splits for e in texts)
        longest = max(requests, key=lambda each: len(each.prompt) + each.max_new_tokens)
        try:
            check_fits(benchmarks.models.language, longest)
        except UserError as error:
            raise UserError(f"The longest {source} sentence of {name}: {error}") from None


def _words(benchmarks: BenchmarkModels, direction: Direction) -> tuple[str, str]:
    model, source, target = benchmarks[direction[0]], *direction[1:]
    return model.descriptions[model.place(source)], model.descriptions[model.place(target)]
