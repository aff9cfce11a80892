"""Build and tune each fine-tuned model's datastores, one for each subset."""

from contextlib import ExitStack
from pathlib import Path

import torch

from stylesteer.base.storage import Inputs, replacing
from stylesteer.corpora.stored import Splits, in_subsets
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.trained import TrainedNetwork
from stylesteer.pipeline.jobs.knn.spec import VariantsSpec
from stylesteer.pipeline.jobs.knn.variants import Variants
from stylesteer.steering.datastore.interpolation import tune
from stylesteer.steering.datastore.store import writing


def write_stores(spec: VariantsSpec, inputs: Inputs, out: str) -> None:
    variants = Variants(spec, inputs)
    splits = variants.splits
    with replacing(out) as folder:
        for variant, model in variants:
            _build(spec, variant, model, splits, folder / variant.name)
            for name, store in variants.stores(variant, model, folder).items():
                held_out = splits.documents(
                    variant.corpus, "validation", [name], spec.documents.validation
                )
                # A rare subset may have no such document, and keeps the paper's lambda and T.
                if len(held_out):
                    tune(model.model, store, model.read(held_out))


def _build(
    spec: VariantsSpec, variant: Variant, model: TrainedNetwork, splits: Splits, folder: Path
) -> None:
    """One pass over the documents fills all the stores."""
    names = spec.subsets[variant.corpus].stores
    documents = splits.documents(variant.corpus, "train", names, spec.documents.train)
    members = {name: torch.tensor(in_subsets(documents, [name]).to_numpy()) for name in names}
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(writing(folder / name, model.identity, spec.search))
            for name in names
        }
        for states in model.read(documents):
            for name, writer in writers.items():
                writer.add(states, members[name][states.documents])
