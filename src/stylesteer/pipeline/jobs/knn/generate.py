"""Continue prompts in every combination of the paper's Table 4."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from stylesteer.base.storage import Inputs, seed_for, write_frame
from stylesteer.corpora.stored import Splits
from stylesteer.engine.loop import Engine
from stylesteer.engine.neighbours import with_neighbours
from stylesteer.engine.request import Request
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.knnlm.evaluation import NO_STORE
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.trained import TrainedNetwork
from stylesteer.knnlm.words import to_text
from stylesteer.pipeline.jobs.knn.spec import VariantsSpec
from stylesteer.pipeline.jobs.knn.variants import Variants
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.settings import RetrievalSettings
from stylesteer.steering.datastore.store import Datastore


def combinations(architecture: str, styles: tuple[str, ...]) -> list[tuple[str, str]]:
    """Target styles and stores. The baseline cannot be given a target."""
    if architecture == "baseline":
        return [("", store) for store in (NO_STORE, *styles, "mixed")]
    return [(style, store) for style in styles for store in (NO_STORE, style, "mixed")]


def write_continuations(spec: VariantsSpec, inputs: Inputs, out: str) -> None:
    variants, records = Variants(spec, inputs), list[dict[str, Any]]()
    for variant, trained in variants:
        stores = variants.stores(variant, trained, inputs["stores"][0])
        records += _continue(spec, variant, trained, variants.splits, stores)
    write_frame(out, "continuations", pd.DataFrame(records), spec.continuations.model_dump())


def _continue(
    spec: VariantsSpec,
    variant: Variant,
    trained: TrainedNetwork,
    splits: Splits,
    stores: dict[str, Datastore],
) -> Iterator[dict[str, Any]]:
    model, settings, subsets = trained.model, spec.continuations, spec.subsets[variant.corpus]
    # One T for all of a model's stores, so that they differ only in what they hold.
    temperature = stores[subsets.mixed].header["retrieval"]["T"]
    mixing = RetrievalSettings.model_validate({"lambda": settings.weight, "T": temperature})
    retrievals = {name: Retrieval.of(store, mixing) for name, store in stores.items()}
    retrievals["mixed"] = retrievals[subsets.mixed]
    # A style is asked for by the mean value of its training documents.
    values = {
        style: splits.documents(variant.corpus, "train", [style])["value"].mean()
        for style in subsets.styles
    }
    room = min(trained.backbone.context, model.context_length) - settings.new_tokens

    records, requests = [], []
    for row in (
        splits.documents(variant.corpus, "prompt")
        .groupby("style")
        .head(settings.prompts)
        .itertuples()
    ):
        text = row.text if trained.base else row.words
        ids = model.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        for target, store in combinations(variant.architecture, subsets.styles):
            records.append(
                {
                    "source": row.style,
                    "id": row.id,
                    "input": row.text,
                    "target": target,
                    "store": store,
                }
            )
            requests.append(
                Request(
                    (model.start_id, *ids)[-max(1, room) :],
                    settings.new_tokens,
                    style=float(values.get(target, 0)),
                    retrieval=retrievals.get(store),
                    seed=seed_for(spec.seed, row.id),
                )
            )
    completions = Engine(model).complete(requests, with_neighbours(Nucleus(p=settings.p), requests))
    for record, request, done in zip(records, requests, completions, strict=True):
        output = model.new_text(request.prompt, done.tokens)
        yield (
            variant.model_dump()
            | record
            | {
                "output": output if trained.base else to_text(output),
                "stop": done.stop,
                "T": temperature,
            }
        )
