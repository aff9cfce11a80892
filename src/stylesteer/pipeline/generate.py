"""Run a group of methods on a shard of directions, with one load of the model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from stylesteer.base.progress import progress
from stylesteer.base.storage import StrPath
from stylesteer.corpora.stored import Splits
from stylesteer.engine.loop import Engine
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.models.snapshots import read_snapshot
from stylesteer.pipeline.config import Jobs
from stylesteer.pipeline.records import sentence_records, write_records
from stylesteer.pipeline.specs import Direction, GenerateSpec
from stylesteer.pipeline.statistics import read_statistics
from stylesteer.pipeline.tuning import read_choices
from stylesteer.rewriting.candidates import Order, fulfil
from stylesteer.rewriting.checks import check_against_model
from stylesteer.rewriting.guide import Guide
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.steering.datastore.store import Datastore

# The rule's inputs, by kind.
Inputs = Mapping[str, Sequence[StrPath]]


def write_outputs(
    spec: GenerateSpec, inputs: Inputs, jobs: Jobs, saved_folder: StrPath, out: StrPath
) -> None:
    snapshot, splits = read_snapshot(inputs["model"][0]), Splits(inputs["splits"])
    guides = _guides(spec, inputs, snapshot, splits)
    model = load(snapshot, spec.generation.dtype)
    engine = Engine(model, None if jobs.batch_size == "auto" else jobs.batch_size)
    saved = SavedCompletions(Path(saved_folder), [snapshot.revision, str(model.dtype)])
    check_against_model(model.name, model.shape, spec.methods)
    records = output_records(spec, Rewriter(engine, spec.generation, saved), guides, splits)
    write_records(out, records, spec, splits, snapshot.identity)


def output_records(
    spec: GenerateSpec, rewriter: Rewriter, guides: Mapping[Direction, Guide], splits: Splits
) -> list[dict[str, Any]]:
    orders: list[Order] = []
    records: list[dict[str, Any]] = []
    for direction, guide in guides.items():
        for name, method in spec.methods.items():
            mask = method.mask
            sizes = {"k": guide.k(mask), "mask_size": guide.mask(mask).size} if mask else {}
            for record in sentence_records(spec, splits, direction, name):
                orders.append(Order(record["input"], method, guide))
                records.append(record | sizes)

    most = sum(len(order.method.attempts) for order in orders)
    with progress(most, f"Generating {next(iter(spec.methods))}", "outputs") as bar:
        outcomes = fulfil(rewriter, orders, bar.update)
    return [record | asdict(each) for record, each in zip(records, outcomes, strict=True)]


def _guides(
    spec: GenerateSpec, inputs: Inputs, snapshot: Snapshot, splits: Splits
) -> dict[Direction, Guide]:
    statistics = read_statistics(inputs["statistics"], snapshot)
    chosen = read_choices(inputs["choices"], snapshot)
    guides = {}
    for direction in spec.directions:
        benchmark, source, target = direction.benchmark, direction.source, direction.target
        guides[direction] = guide = Guide(direction.words, spec.seed)
        guide.tuned_k = {key[0]: k for key, k in chosen.items() if key[1:] == (benchmark, source)}
        if statistics:
            guide.statistics = statistics[benchmark, source], statistics[benchmark, target]
        for folder in inputs["stores"]:
            guide.store = Datastore(Path(folder, benchmark, target), snapshot.identity)
    for path in inputs["encoder"]:
        _add_selectors(spec, read_snapshot(path), splits, guides.items())
    return guides


def _add_selectors(
    spec: GenerateSpec, encoder: Snapshot, splits: Splits, guides: Iterable[tuple[Direction, Guide]]
) -> None:
    """From the train split, which no judge learns from."""
    from stylesteer.rewriting.selector import Embedder, Selector

    assert spec.selector_sentences
    embedder = Embedder(encoder)
    for direction, guide in guides:
        sources, guide.examples = (
            splits.texts(direction.benchmark, "train", style, spec.selector_sentences)
            for style in (direction.source, direction.target)
        )
        guide.embedder = embedder
        guide.selector = Selector.train(embedder(sources), embedder(guide.examples))
