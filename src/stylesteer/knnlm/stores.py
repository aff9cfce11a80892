"""Build and tune each fine-tuned model's datastores, one for each subset."""

from contextlib import ExitStack
from pathlib import Path

import torch

from stylesteer.base.storage import replacing
from stylesteer.corpora.stored import in_subsets
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.trained import TrainedNetwork
from stylesteer.knnlm.variants import Variants
from stylesteer.steering.datastore.interpolation import tune
from stylesteer.steering.datastore.store import writing


def write_stores(variants: Variants, out: str) -> None:
    count = variants.spec.documents.validation
    with replacing(out) as folder:
        for variant, model in variants:
            _build(variants, variant, model, folder / variant.name)
            for name, store in variants.stores(variant, model, folder).items():
                held_out = variants.splits.documents(variant.corpus, "validation", [name], count)
                # A rare subset may have no such document, and keeps the paper's lambda and T.
                if len(held_out):
                    tune(model.model, store, model.read(held_out))


def _build(variants: Variants, variant: Variant, model: TrainedNetwork, folder: Path) -> None:
    """One pass over the documents fills all the stores."""
    spec, names = variants.spec, variants.spec.subsets[variant.corpus].stores
    documents = variants.splits.documents(variant.corpus, "train", names, spec.documents.train)
    members = {name: torch.tensor(in_subsets(documents, [name]).to_numpy()) for name in names}
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(writing(folder / name, model.identity, spec.search))
            for name in names
        }
        for states in model.read(documents):
            for name, writer in writers.items():
                writer.add(states, members[name][states.documents])
