"""Models that are small enough for Triton's interpreter. With a GPU, they are on it."""

from functools import cache
from unittest import mock

import numpy as np
import tiny
import torch
from interpreter import DEVICE

from stylesteer.engine import loop
from stylesteer.engine.backends.choice import choose_backend
from stylesteer.engine.interventions import Lora, Mask, SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.rule import Needs
from stylesteer.engine.sizing import choose_sizes

LAYERS, WIDTH = 2, 32


def model(family="llama", dtype=torch.float32, **changes):
    """Its norms and biases are random too, since a kernel could skip ones and zeros unseen."""
    settings = tiny.CONFIGS[family] | {"num_hidden_layers": LAYERS} | changes
    if "layer_types" in settings:
        settings["layer_types"] = settings["layer_types"][:LAYERS]
    with mock.patch.dict(tiny.CONFIGS, {family: settings}):
        made = tiny.model(family)
    for weight in made.network.parameters():
        if weight.ndim == 1:
            weight.data += torch.randn_like(weight) / 4
    made.network.to(DEVICE, dtype)
    return made


@cache
def llama(dtype=torch.float32):
    """With one key head, which halves the interpreter's time."""
    return model(dtype=dtype, num_key_value_heads=1)


def mask(seed, scale=0.0):
    return Mask(np.random.default_rng(seed).random((LAYERS, tiny.FFN_WIDTH)) < 0.3, scale)


def vector(site, budget=None, seed=0):
    shape = LAYERS, WIDTH if site == "stream" else tiny.FFN_WIDTH
    return SteeringVector(site, np.random.default_rng(seed).normal(0, 2, shape).astype("f"), budget)


def adapter(model, rank=4):
    """On every linear layer of the blocks but the keys', so that a joined product has a gap."""
    random, inside = np.random.default_rng(0), {*model.decoder.modules()}
    shapes = {
        name: ((rank, each.in_features), (each.out_features, rank))
        for name, each in model.network.named_modules()
        if isinstance(each, torch.nn.Linear) and each in inside and not name.endswith(".k_proj")
    }
    matrices = {
        n: tuple(random.normal(0, 0.3, e).astype("f") for e in s) for n, s in shapes.items()
    }
    return Lora(matrices, strength=0.7)


def complete(model, backend, requests, rule, penalty=None, size=None):
    """It fails if another back end has stepped in."""

    def chosen(*arguments):
        found = choose_backend(*arguments)
        assert found.name == backend
        return found

    with mock.patch.object(loop, "choose_backend", chosen):
        return Engine(model, size, backend).complete(requests, rule, penalty)


def flight(backend, requests, taps=()):
    limits = backend.limits(requests, Needs())
    sizes = choose_sizes(backend.model, requests, Needs(), limits, len(requests))
    return backend.flight(requests, sizes, taps, requests[0].adapter)
