"""Run a group of methods on a shard of directions, with one load of the model."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from stylesteer.decoding.engine import Engine
from stylesteer.knn.datastore import Datastore
from stylesteer.knn.interpolation import Retrieval
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.pipeline.checks import check_against_model
from stylesteer.pipeline.config import Jobs
from stylesteer.pipeline.records import sentence_records, write_records
from stylesteer.pipeline.specs import GenerateSpec
from stylesteer.pipeline.splits import Splits
from stylesteer.pipeline.statistics import read_statistics
from stylesteer.pipeline.tuning import read_choices
from stylesteer.progress import progress
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.storage import StrPath


def write_outputs(
    spec: GenerateSpec,
    snapshot: Snapshot,
    splits: Splits,
    statistics_files: Iterable[StrPath],
    choice_files: Iterable[StrPath],
    store_folders: Iterable[StrPath],
    jobs: Jobs,
    saved_folder: StrPath,
    out: StrPath,
) -> None:
    statistics = read_statistics(statistics_files, snapshot)
    chosen = read_choices(choice_files, snapshot)
    stores = {
        (path.parent.name, path.name): Datastore(path, snapshot.identity)
        for folder in store_folders
        for path in Path(folder).glob("*/*")
    }
    model = load(snapshot, spec.generation.dtype)
    check_against_model(model.name, model.shape, spec.methods)

    tasks: list[Task] = []
    records: list[dict[str, Any]] = []
    for direction in spec.directions:
        benchmark, source, target = direction.benchmark, direction.source, direction.target
        for name, method in spec.methods.items():
            mask, sizes = None, {}
            if settings := method.mask:
                tuned = settings.tuned_as
                k = chosen[tuned, benchmark, source] if tuned else settings.k or 0
                styles = statistics[benchmark, source], statistics[benchmark, target]
                mask = settings.build(*styles, k, spec.seed)
                sizes = {"k": k, "mask_size": mask.size}
            retrieval = None
            if method.retrieval:
                retrieval = Retrieval.of(stores[benchmark, target], method.retrieval)
            how = (method.decoding, mask, spec.seed, retrieval)
            for record in sentence_records(spec, splits, direction, name):
                tasks.append(Task(record["input"], *direction.words, *how))
                records.append(record | sizes)

    engine = Engine(model, None if jobs.batch_size == "auto" else jobs.batch_size)
    saved = SavedCompletions(Path(saved_folder), [snapshot.revision, str(model.dtype)])
    with progress(len(tasks), f"Generating {Path(out).parent.name}", "sentences") as bar:
        rewrites = Rewriter(engine, spec.generation, saved).rewrite(tasks, bar.update)
    records = [record | asdict(each) for record, each in zip(records, rewrites, strict=True)]
    write_records(out, records, spec, splits, snapshot.identity)
