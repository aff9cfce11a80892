from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from engine import naive

from stylesteer.engine.interventions import SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy


def random_vector(site, layers, budget=None):
    values = np.zeros((tiny.LAYERS, 32 if site == "stream" else tiny.FFN_WIDTH), np.float32)
    values[layers] = 3 * np.random.default_rng(0).normal(size=values[layers].shape)
    return SteeringVector(site, values, budget)


def steered(request):
    def score(model, ids):
        def add(values):
            def hook(module, inputs):
                novel = np.cumsum([0] + [t not in request.own for t in ids[len(request.prompt) :]])
                start, count = (
                    len(request.prompt) - 1,
                    np.sum(novel < (request.vector.budget or 99)),
                )
                inputs[0][0, start : start + count] += torch.from_numpy(values)

            return hook

        with ExitStack() as hooks:
            if vector := request.vector:
                modules = model.blocks if vector.site == "stream" else model.ffn_outputs
                for module, values in zip(modules, vector.values, strict=True):
                    hooks.enter_context(module.register_forward_pre_hook(add(values)))
            return naive.greedy(model, ids)

    return score


@pytest.mark.parametrize("family", tiny.CONFIGS)
def test_candidates_that_share_a_prompt_each_get_their_own_vector(family):
    model = tiny.model(family)
    vectors = [
        random_vector("ffn", [0, 3]),
        None,
        random_vector("stream", [2]),
        random_vector("ffn", [1]),
    ]
    vectors.append(random_vector("ffn", [0, 3], budget=2))
    plain = naive.requests(4, masks=(None, tiny.mask(0)))
    requests = [replace(each, vector=vector) for vector in vectors for each in plain]
    expected = [naive.decode(model, each, steered(each)) for each in requests]
    assert expected[:4] != expected[4:8] != expected[8:12]
    assert expected[:4] != expected[16:]
    for batch_size in (None, 3):
        assert naive.tokens(Engine(model, batch_size).complete(requests, Greedy())) == expected
