"""Try the kernels against the `torch` back end, on the device and the model that are to be used."""

import numpy as np
import torch
from torch import Tensor

from stylesteer.engine.adapters import factors_of
from stylesteer.engine.backend import Backend, Flight
from stylesteer.engine.backends.cuda.coverage import projections
from stylesteer.engine.backends.cuda.kernels.product import TILES, Product
from stylesteer.engine.backends.torch.backend import TorchBackend
from stylesteer.engine.backends.torch.forwards import with_adapter
from stylesteer.engine.interventions import Lora, Mask, SteeringVector
from stylesteer.engine.request import Request
from stylesteer.engine.rows import Rows
from stylesteer.engine.rule import DecodingRule, Needs
from stylesteer.engine.sizing import choose_sizes
from stylesteer.engine.step import Penalty, Step
from stylesteer.models.language_model import LanguageModel

# Of a state's length. The two back ends round at different places, and the layers enlarge that.
TOLERANCES = {torch.float32: 0.02, torch.float16: 0.05, torch.bfloat16: 0.2}
_STEPS = (
    "a pass over prompts",
    "a pass over new tokens",
    "a graph's first replay",
    "a graph's replay with other tokens",
)
_TIES = 2  # of the twelve choices, which rounding may decide either way


@torch.inference_mode()
def disagreement(
    backend: Backend, rule: DecodingRule, needs: Needs, penalty: Penalty, adapter: Lora | None
) -> str | None:
    """What differs, if anything does."""
    model, requests = backend.model, trial_requests(backend.model)
    ours, theirs = (
        each.flight(
            requests,
            choose_sizes(model, requests, needs, each.limits(requests, needs), len(requests)),
            needs.taps,
            adapter,
        )
        for each in (backend, TorchBackend(model))
    )
    rows, wrong = Rows(dict(enumerate(requests)), len(requests), frozenset()), 0
    for number, name in enumerate(_STEPS):
        runs, groups = rows.runs(), [] if number else [requests]
        if groups:
            rows.add(range(len(requests)))
        found, expected = (each.step(runs, groups, False).states for each in (ours, theirs))
        if problem := _compared(name, found, expected):
            return problem
        wrong += _wrong_choices(backend, ours, rows, rule, penalty, found)
        rows.extend(np.array([each.prompt[number] for each in requests]))
    if wrong > _TIES:
        return f"{wrong} of {len(_STEPS) * len(requests)} chosen tokens differ"
    return _wrong_product(model, adapter)


def trial_requests(model: LanguageModel) -> list[Request]:
    """One is longer than a block of the attention kernel."""
    random, shape = np.random.default_rng(0), model.shape
    start, short, long = (
        tuple(random.integers(0, model.head.out_features, length).tolist()) for length in (4, 2, 30)
    )
    mask = Mask(random.random((shape.layers, shape.ffn_width)) < 0.1)
    stream, ffn = (
        random.normal(0, 0.05, (shape.layers, width)).astype(np.float32)
        for width in (model.head.in_features, shape.ffn_width)
    )
    most = len(_STEPS) + 1
    return [
        Request(start + long, most, len(start), mask, SteeringVector("ffn", ffn), seed=1),
        Request(start + short, most, len(start), mask, SteeringVector("stream", stream), seed=2),
        Request(long[:4], most, seed=3),
    ]


def distance(found: Tensor, expected: Tensor) -> float:
    """The largest of any vector, as a share of its length."""
    apart = (found.float() - expected.float()).norm(dim=-1)
    return float((apart / expected.float().norm(dim=-1).clamp_min(1e-12)).max())


def _compared(name: str, found: Tensor, expected: Tensor) -> str | None:
    apart = distance(found, expected)
    return None if apart <= TOLERANCES[found.dtype] else f"{name} differs by {apart:.0%}"


def _wrong_choices(
    backend: Backend, ours: Flight, rows: Rows, rule: DecodingRule, penalty: Penalty, states: Tensor
) -> int:
    if (found := ours.choose(rule, penalty, 0, states)) is None:
        return 0
    asked = rows.asked()
    step = Step(
        backend.model,
        rows.objects(*asked),
        final=states[:, 0],
        tapped=states[:, 1:],
        unmasked=None,
        peek=lambda candidates: candidates,  # No rule that has kernels peeks.
        penalty=penalty,
        texts=lambda: rows.texts(*asked),
        product=backend.head,
    )
    return int((found != rule.choose(step)).sum())


def _wrong_product(model: LanguageModel, adapter: Lora | None) -> str | None:
    """The head's, and those with the tiles that only a larger pass has."""
    factors, random = factors_of(model, adapter), torch.Generator().manual_seed(0)
    forwards, weight = with_adapter({}, factors), model.head.weight
    inputs = torch.randn(max(TILES) + 1, weight.shape[1], generator=random).to(weight)
    first = projections(model.blocks[-1])[0]
    for layers, count in [([model.head], 2), *((first, most + 1) for most in TILES)]:
        with torch.cuda.device_of(weight):
            found = Product(layers, factors)(inputs[:count])
        expected = torch.cat([forwards.get(each, each)(inputs[:count]) for each in layers], 1)
        if problem := _compared(f"a product with {count} rows", found, expected):
            return problem
    return None
