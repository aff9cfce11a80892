"""Each test document's loss: before and after fine-tuning, and with each datastore."""

import pandas as pd
import torch

from stylesteer.base.storage import Header, StrPath, write_frame
from stylesteer.corpora.stored import Splits
from stylesteer.knnlm.evaluation import SAMPLED_QUERIES, by_precision, document_scores, recall
from stylesteer.knnlm.trained import StyleModel, weights_file
from stylesteer.models.hub import Snapshot
from stylesteer.pipeline.knn.specs import Unit, UnitsSpec
from stylesteer.pipeline.knn.stores import open_stores
from stylesteer.steering.datastore.store import Datastore

# Keys in 32 bits are never stored, so the comparison of precisions makes a small store of its own.
_DOCUMENTS_IN_MEMORY = 100
_DOCUMENTS_QUERIED = 20


def write_perplexity(
    spec: UnitsSpec,
    base: Snapshot | None,
    splits: Splits,
    pretrained: StrPath,
    finetuned: StrPath,
    out: StrPath,
) -> None:
    frames = []
    for unit in [*dict.fromkeys(unit.parent for unit in spec.units), *spec.units]:
        model = StyleModel.open(weights_file(finetuned if unit.corpus else pretrained, unit), base)
        for corpus in [*([unit.corpus] if unit.corpus else spec.subsets), spec.pretraining]:
            documents = splits.documents(corpus, "test", count=spec.documents.test)
            scores = document_scores(model.model, model.read(documents), {})
            frames.append(
                scores.drop(columns="store").assign(**unit.model_dump(), evaluated=corpus)
            )
    write_frame(out, "document losses", pd.concat(frames), {})


def write_retrieval(
    spec: UnitsSpec,
    base: Snapshot | None,
    splits: Splits,
    models: StrPath,
    folder: StrPath,
    out: StrPath,
) -> None:
    frames, facts = [], []
    for unit in spec.units:
        model = StyleModel.open(weights_file(models, unit), base)
        stores = open_stores(spec, unit, model, folder)
        # A document may be in several subsets, and is scored once.
        chosen = pd.concat(
            splits.documents(unit.corpus, "test", [name], spec.documents.test).assign(
                evaluated=name
            )
            for name in spec.subsets[unit.corpus].evaluated
        )
        documents = chosen.drop_duplicates("id")
        scores = document_scores(model.model, model.read(documents), stores)
        scores["id"] = documents["id"].to_numpy()[scores.pop("document")]
        frames.append(chosen[["evaluated", "id"]].merge(scores).assign(**unit.model_dump()))
        facts += _facts(spec, unit, model, splits, stores)
    write_frame(out, "retrieval scores", pd.concat(frames), {"stores": facts})


def _facts(
    spec: UnitsSpec, unit: Unit, model: StyleModel, splits: Splits, stores: dict[str, Datastore]
) -> list[Header]:
    mixed = spec.subsets[unit.corpus].mixed
    stored, held_out = (
        list(model.read(splits.documents(unit.corpus, split, [mixed], count)))
        for split, count in (("train", _DOCUMENTS_IN_MEMORY), ("test", _DOCUMENTS_QUERIED))
    )
    queries = torch.cat([each.keys for each in held_out])[:SAMPLED_QUERIES]
    precisions = by_precision(model.model, stored, held_out, stores[mixed].header["retrieval"])
    return [
        unit.model_dump()
        | {"store": name, "keys": store.header["count"], "recall": recall(store, queries)}
        | store.header["retrieval"]
        | (precisions if name == mixed else {})
        for name, store in stores.items()
    ]
