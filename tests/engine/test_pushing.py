from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from engine import naive

from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.steering.push import Push, shift, vector
from stylesteer.steering.statistics import Statistics


def random_push(site, layers, budget=None):
    values = np.zeros((tiny.LAYERS, 32 if site == "stream" else tiny.FFN_WIDTH), np.float32)
    values[layers] = 3 * np.random.default_rng(0).normal(size=values[layers].shape)
    return Push(site, values, budget)


def pushed(request):
    def score(model, ids):
        def add(values):
            def hook(module, inputs):
                novel = np.cumsum([0] + [t not in request.own for t in ids[len(request.prompt) :]])
                start, count = len(request.prompt) - 1, np.sum(novel < (request.push.budget or 99))
                inputs[0][0, start : start + count] += torch.from_numpy(values)

            return hook

        with ExitStack() as hooks:
            if push := request.push:
                modules = model.blocks if push.site == "stream" else model.ffn_outputs
                for module, values in zip(modules, push.values, strict=True):
                    hooks.enter_context(module.register_forward_pre_hook(add(values)))
            return naive.greedy(model, ids)

    return score


@pytest.mark.parametrize("family", tiny.CONFIGS)
def test_candidates_that_share_a_prompt_each_get_their_own_push(family):
    model = tiny.model(family)
    pushes = [random_push("ffn", [0, 3]), None, random_push("stream", [2]), random_push("ffn", [1])]
    pushes.append(random_push("ffn", [0, 3], budget=2))
    plain = naive.requests(4, masks=(None, tiny.mask(0)))
    requests = [replace(each, push=push) for push in pushes for each in plain]
    expected = [naive.decode(model, each, pushed(each)) for each in requests]
    assert expected[:4] != expected[4:8] != expected[8:12]
    assert expected[:4] != expected[16:]
    for batch_size in (None, 3):
        assert naive.tokens(Engine(model, batch_size).complete(requests, Greedy())) == expected


def test_the_two_pushes_on_a_case_worked_by_hand():
    def style(mean, variance):
        moments = np.array([[[0, 0], mean], [[1, 1], variance]], np.float32)
        return Statistics(None, None, None, moments, moments)

    source, target = style([1, 1], [1, 99]), style([4, 5], [1, 99])
    # The difference is (3, 4), and a token lies 10 from its mean.
    assert vector(source, target, depth=0.5, strength=2).values.tolist() == [[0, 0], [12, 16]]
    assert shift(source, target, k=1, strength=2).values.tolist() == [[0, 0], [6, 0]]
