"""Each test document's loss: before and after fine-tuning, and with each datastore."""

import pandas as pd
import torch

from stylesteer.base.storage import Header, Inputs, write_frame
from stylesteer.corpora.stored import Splits
from stylesteer.knnlm.evaluation import SAMPLED_QUERIES, by_precision, document_scores, recall
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.trained import TrainedNetwork
from stylesteer.pipeline.jobs.knn.spec import VariantsSpec
from stylesteer.pipeline.jobs.knn.variants import Variants
from stylesteer.steering.datastore.store import Datastore

# Keys in 32 bits are never stored, so the comparison of precisions makes a small store of its own.
_DOCUMENTS_IN_MEMORY = 100
_DOCUMENTS_QUERIED = 20


def write_losses(spec: VariantsSpec, inputs: Inputs, out: str) -> None:
    frames, variants = [], Variants(spec, inputs)
    for variant in [*dict.fromkeys(each.parent for each in spec.variants), *spec.variants]:
        model, splits = variants.open(variant), variants.splits
        for corpus in [*([variant.corpus] if variant.corpus else spec.subsets), spec.pretraining]:
            documents = splits.documents(corpus, "test", count=spec.documents.test)
            scores = document_scores(model.model, model.read(documents), {})
            frames.append(
                scores.drop(columns="store").assign(**variant.model_dump(), evaluated=corpus)
            )
    write_frame(out, "document losses", pd.concat(frames), {})


def write_retrieval(spec: VariantsSpec, inputs: Inputs, out: str) -> None:
    frames, facts, variants = [], [], Variants(spec, inputs)
    for variant, model in variants:
        stores, splits = variants.stores(variant, model, inputs["stores"][0]), variants.splits
        # A document may be in several subsets, and is scored once.
        chosen = pd.concat(
            splits.documents(variant.corpus, "test", [name], spec.documents.test).assign(
                evaluated=name
            )
            for name in spec.subsets[variant.corpus].evaluated
        )
        documents = chosen.drop_duplicates("id")
        scores = document_scores(model.model, model.read(documents), stores)
        scores["id"] = documents["id"].to_numpy()[scores.pop("document")]
        frames.append(chosen[["evaluated", "id"]].merge(scores).assign(**variant.model_dump()))
        facts += _facts(spec, variant, model, splits, stores)
    write_frame(out, "retrieval scores", pd.concat(frames), {"stores": facts})


def _facts(
    spec: VariantsSpec,
    variant: Variant,
    model: TrainedNetwork,
    splits: Splits,
    stores: dict[str, Datastore],
) -> list[Header]:
    mixed = spec.subsets[variant.corpus].mixed
    stored, held_out = (
        list(model.read(splits.documents(variant.corpus, split, [mixed], count)))
        for split, count in (("train", _DOCUMENTS_IN_MEMORY), ("test", _DOCUMENTS_QUERIED))
    )
    queries = torch.cat([each.keys for each in held_out])[:SAMPLED_QUERIES]
    precisions = by_precision(model.model, stored, held_out, stores[mixed].header["retrieval"])
    return [
        variant.model_dump()
        | {"store": name, "keys": store.header["count"], "recall": recall(store, queries)}
        | store.header["retrieval"]
        | (precisions if name == mixed else {})
        for name, store in stores.items()
    ]
