"""Continue prompts in every combination of the paper's Table 4, and with the stores contrasted."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from stylesteer.base.storage import seed_for, write_frame
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.knnlm.pairs import NO_STORE
from stylesteer.knnlm.settings import PAPERS_WEIGHT, Variant
from stylesteer.knnlm.variants import Variants
from stylesteer.knnlm.words import to_text
from stylesteer.models.environment import environment
from stylesteer.steering.datastore.contrast import StoreContrast
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.settings import RetrievalSettings


class Steering(NamedTuple):
    target: str  # the style that the network is told, if it takes one
    store: str
    weight: float  # of the store
    against: str = ""  # the store that it is contrasted with


# The cutoff of store contrast lowers perplexity by itself, so it is also tried with no steering.
_CUTOFF_ALONE = Steering("", NO_STORE, 0, NO_STORE)


def combinations(architecture: str, styles: tuple[str, ...]) -> list[tuple[str, str]]:
    """Target styles and stores. The baseline cannot be given a target."""
    if architecture == "baseline":
        return [("", store) for store in (NO_STORE, *styles, "mixed")]
    return [(style, store) for style in styles for store in (NO_STORE, style, "mixed")]


def write_continuations(variants: Variants, out: str) -> None:
    settings = variants.spec.continuations

    def steerings(architecture: str, styles: tuple[str, ...]) -> Iterator[Steering]:
        for target, store in combinations(architecture, styles):
            yield Steering(target, store, settings.weight * (store != NO_STORE))
        for style, other in (styles, styles[::-1]):
            target = style if architecture == "style" else ""
            yield Steering(target, style, settings.contrast.weight, other)
        if architecture == "baseline":
            yield _CUTOFF_ALONE

    _write(variants, steerings, settings.prompts, out)


def write_curves(variants: Variants, out: str) -> None:
    """Both rules at each weight. The variants are baselines, so all style comes from the stores."""
    settings, curve = variants.spec.continuations, variants.spec.continuations.curve

    def steerings(architecture: str, styles: tuple[str, ...]) -> Iterator[Steering]:
        yield from (Steering("", NO_STORE, 0), _CUTOFF_ALONE)
        for style, other in (styles, styles[::-1]):
            for weight in sorted({*curve.weights, PAPERS_WEIGHT}):
                yield Steering("", style, weight)
            for weight in sorted({*curve.weights, settings.contrast.weight}):
                yield Steering("", style, weight, other)

    _write(variants, steerings, min(curve.prompts, settings.prompts), out)


def _write(
    variants: Variants,
    steerings: Callable[[str, tuple[str, ...]], Iterator[Steering]],
    prompts: int,
    out: str,
) -> None:
    spec, records = variants.spec, list[dict[str, Any]]()
    for variant in spec.variants:
        ways = [*steerings(variant.architecture, spec.subsets[variant.corpus].styles)]
        rows = variants.splits.documents(variant.corpus, "prompt").groupby("style").head(prompts)
        records += _continue(variants, variant, ways, rows)
    header = spec.continuations.model_dump() | {"made_with": environment()}
    write_frame(out, "continuations", pd.DataFrame(records), header)


def _continue(
    variants: Variants, variant: Variant, steerings: list[Steering], prompts: pd.DataFrame
) -> Iterator[dict[str, Any]]:
    spec, trained = variants.spec, variants.open(variant)
    settings, subsets = spec.continuations, spec.subsets[variant.corpus]
    model, stores = trained.model, variants.stores(variant, trained)
    stores["mixed"] = stores[subsets.mixed]

    @cache
    def retrieval(way: Steering) -> Retrieval | StoreContrast | None:
        if way.against:
            contrast = settings.contrast.model_copy(update={"weight": way.weight})
            # A store does not differ from itself.
            names = ("mixed", "mixed") if way == _CUTOFF_ALONE else (way.store, way.against)
            return StoreContrast.of(stores[names[0]], stores[names[1]], contrast)
        # One T for all of a model's stores, so that they differ only in what they hold.
        mixing = RetrievalSettings.model_validate({"lambda": way.weight, "T": temperature})
        return None if way.store == NO_STORE else Retrieval.of(stores[way.store], mixing)

    temperature = stores["mixed"].header["retrieval"]["T"]
    # A style is asked for by the mean value of its training documents.
    values = {
        style: variants.splits.documents(variant.corpus, "train", [style])["value"].mean()
        for style in subsets.styles
    }
    room = min(trained.backbone.context, model.context_length) - settings.new_tokens

    records, requests = [], []
    for row in prompts.itertuples():
        text = row.text if trained.base else row.words
        ids = model.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        start = (model.start_id, *ids)[-max(1, room) :]
        plain = Request(start, settings.new_tokens, seed=seed_for(spec.seed, row.id))
        prompt = {"source": row.style, "id": row.id, "input": row.text}
        for way in steerings:
            mixing = retrieval(way)
            used = mixing.target.temperature if isinstance(mixing, StoreContrast) else temperature
            records.append(variant.model_dump() | prompt | way._asdict() | {"T": used})
            style = float(values.get(way.target, 0))
            requests.append(replace(plain, style=style, retrieval=mixing))
    completions = Engine(model).complete(requests, Nucleus(p=settings.p))
    for record, request, done in zip(records, requests, completions, strict=True):
        output = model.new_text(request.prompt, done.tokens)
        yield record | {"output": output if trained.base else to_text(output), "stop": done.stop}
