"""Each test document's loss: before and after fine-tuning, and with each datastore."""

import pandas as pd
import torch

from stylesteer.base.storage import Header
from stylesteer.knnlm.evaluation import SAMPLED_QUERIES, by_precision, document_scores, recall
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.trained import TrainedNetwork
from stylesteer.knnlm.variants import Variants
from stylesteer.steering.datastore.store import Datastore

# Keys in 32 bits are never stored, so the comparison of precisions makes a small store of its own.
_DOCUMENTS_IN_MEMORY = 100
_DOCUMENTS_QUERIED = 20


def losses(variants: Variants) -> pd.DataFrame:
    frames, spec = [], variants.spec
    for variant in [*dict.fromkeys(each.parent for each in spec.variants), *spec.variants]:
        model, splits = variants.open(variant), variants.splits
        for corpus in [*([variant.corpus] if variant.corpus else spec.subsets), spec.pretraining]:
            documents = splits.documents(corpus, "test", count=spec.documents.test)
            scores = document_scores(model.model, model.read(documents), {})
            frames.append(scores.assign(**variant.model_dump(), evaluated=corpus))
    return pd.concat(frames).drop(columns="store")


def retrieval_scores(variants: Variants) -> tuple[pd.DataFrame, list[Header]]:
    """And some facts about each store."""
    frames, facts, spec, splits = [], [], variants.spec, variants.splits
    for variant, model in variants:
        stores, corpus = variants.stores(variant, model), variant.corpus
        chosen = pd.concat(
            splits.documents(corpus, "test", [name], spec.documents.test).assign(evaluated=name)
            for name in spec.subsets[corpus].evaluated
        )
        # A document may be in several subsets, and is scored once.
        documents = chosen.drop_duplicates("id")
        scores = document_scores(model.model, model.read(documents), stores)
        scores["id"] = documents["id"].to_numpy()[scores.pop("document")]
        frames.append(chosen[["evaluated", "id"]].merge(scores).assign(**variant.model_dump()))
        facts += _facts(variants, variant, model, stores)
    return pd.concat(frames), facts


def _facts(
    variants: Variants, variant: Variant, model: TrainedNetwork, stores: dict[str, Datastore]
) -> list[Header]:
    mixed = variants.spec.subsets[variant.corpus].mixed
    stored, held_out = (
        list(model.read(variants.splits.documents(variant.corpus, split, [mixed], count)))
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
