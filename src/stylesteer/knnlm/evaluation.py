"""What a datastore does for a model on held-out documents, and how good its neighbours are."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from stylesteer.knnlm.pairs import NO_STORE
from stylesteer.models.language_model import LanguageModel
from stylesteer.steering.datastore.interpolation import losses, target_shares
from stylesteer.steering.datastore.search import exact_ids, rescored
from stylesteer.steering.datastore.states import TokenStates, target_log_probabilities
from stylesteer.steering.datastore.store import Datastore

# Exact search of a large store is slow, so recall and precision are measured on a sample.
SAMPLED_QUERIES = 512


def document_scores(
    model: LanguageModel, passes: Iterable[TokenStates], stores: Mapping[str, Datastore]
) -> pd.DataFrame:
    """Sums over tokens, a row for each `document` and `store`: `tokens` and `loss`; and with a
    store `precision`, and the `error` and `absolute_error` of the nearest key's style."""
    frames = []
    for states in passes:
        log_lm = target_log_probabilities(model, states)
        columns = {NO_STORE: {"loss": -log_lm}}
        columns |= {name: _retrieve(store, states, log_lm) for name, store in stores.items()}
        for name, each in columns.items():
            frame = pd.DataFrame({key: value.double().numpy() for key, value in each.items()})
            frame = frame.assign(document=states.documents.numpy(), store=name, tokens=1)
            frames.append(frame.groupby(["document", "store"], as_index=False).sum())
    by_document = pd.concat(frames).groupby(["document", "store"], as_index=False, sort=False)
    return by_document.sum(min_count=1)


def recall(store: Datastore, queries: Tensor) -> float:
    """The share of the exact neighbours that the index finds; NaN for a store with no index."""
    if not store.indexed:
        return np.nan
    k = store.header["retrieval"]["neighbours"]
    exact, found = exact_ids(store.keys, queries, k), store.search(queries, k).ids
    shares = [torch.isin(a, b).double().mean() for a, b in zip(exact, found, strict=True)]
    return float(np.mean(shares))


def by_precision(
    model: LanguageModel,
    stored: Sequence[TokenStates],
    held_out: Sequence[TokenStates],
    settings: Mapping[str, float],
) -> dict[str, float]:
    """Perplexity with the same keys, searched exactly, in 32 and in 16 bits."""
    keys = torch.cat([each.keys.cpu()[~each.first] for each in stored])
    values = torch.cat([each.targets[~each.first] for each in stored])
    first = torch.cat([each.first for each in held_out])
    queries = torch.cat([each.keys for each in held_out])
    targets = torch.cat([each.targets for each in held_out])
    log_lm = torch.cat([target_log_probabilities(model, each) for each in held_out])

    def perplexity(array: Tensor) -> float:
        ids = exact_ids(array.numpy(), queries, int(settings["neighbours"]))
        found = rescored(array.numpy(), queries, ids)
        shares = target_shares(found, values[found.ids] == targets[:, None], [settings["T"]], first)
        return float(losses(log_lm, shares, settings["lambda"]).mean().exp())

    return {"fp32": perplexity(keys), "fp16": perplexity(keys.half())}


def _retrieve(store: Datastore, states: TokenStates, log_lm: Tensor) -> dict[str, Tensor]:
    settings = store.header["retrieval"]
    found = store.search(states.keys, settings["neighbours"])
    present = found.ids >= 0
    hits = (store.tokens(found) == states.targets[:, None]) & present
    shares = target_shares(found, hits, [settings["T"]], states.first)
    nearest = torch.from_numpy(store.styles[found.ids[:, 0].clamp_min(0).numpy()])
    error = (states.styles - nearest) * present[:, 0]
    return {
        "loss": losses(log_lm, shares, settings["lambda"])[:, 0],
        "precision": hits.sum(1) / present.sum(1).clamp_min(1),
        "error": error,
        "absolute_error": error.abs(),
    }
