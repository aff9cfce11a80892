"""Build and tune each fine-tuned model's datastores, one for each subset."""

from contextlib import ExitStack
from pathlib import Path

import torch

from stylesteer.base.storage import StrPath, replacing
from stylesteer.corpora.stored import Splits, within
from stylesteer.knnlm.trained import StyleModel, weights_file
from stylesteer.models.hub import Snapshot
from stylesteer.pipeline.knn.specs import Unit, UnitsSpec
from stylesteer.steering.datastore.interpolation import tune
from stylesteer.steering.datastore.store import Datastore, writing


def write_stores(
    spec: UnitsSpec, base: Snapshot | None, splits: Splits, models: StrPath, out: StrPath
) -> None:
    with replacing(out) as folder:
        for unit in spec.units:
            model = StyleModel.open(weights_file(models, unit), base)
            _build(spec, unit, model, splits, folder / unit.name)
            for name, store in open_stores(spec, unit, model, folder).items():
                held_out = splits.documents(
                    unit.corpus, "validation", [name], spec.documents.validation
                )
                # A rare subset may have no such document, and keeps the paper's lambda and T.
                if len(held_out):
                    tune(model.model, store, model.read(held_out))


def open_stores(
    spec: UnitsSpec, unit: Unit, model: StyleModel, folder: StrPath
) -> dict[str, Datastore]:
    names = spec.subsets[unit.corpus].stores
    return {name: Datastore(Path(folder, unit.name, name), model.identity) for name in names}


def _build(spec: UnitsSpec, unit: Unit, model: StyleModel, splits: Splits, folder: Path) -> None:
    """One pass over the documents fills all the stores."""
    names = spec.subsets[unit.corpus].stores
    documents = splits.documents(unit.corpus, "train", names, spec.documents.train)
    members = {name: torch.tensor(within(documents, [name]).to_numpy()) for name in names}
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(writing(folder / name, model.identity, spec.search))
            for name in names
        }
        for reading in model.read(documents):
            for name, writer in writers.items():
                writer.add(reading, members[name][reading.documents])
