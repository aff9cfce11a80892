from dataclasses import replace

import numpy as np
import pytest
import tiny
from engine import naive
from scipy.stats import chisquare

from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules import nucleus
from stylesteer.engine.rules.nucleus import Nucleus


def run(requests, batch_size=None, **settings):
    return naive.tokens(Engine(tiny.model(), batch_size).complete(requests, Nucleus(**settings)))


@pytest.mark.parametrize("temperature", [1, 0.7])
def test_draws_follow_the_probabilities_inside_the_nucleus_and_never_leave_it(temperature):
    top, tokens = (
        (naive.greedy(tiny.model(), [5, 6]) / temperature).softmax(-1).sort(descending=True)
    )
    inside = top.cumsum(0) - top < 0.6
    requests = [Request((5, 6), 1, seed=seed) for seed in range(3000)]
    draws = np.ravel(run(requests, p=0.6, temperature=temperature))
    counts = np.bincount(draws, minlength=tiny.VOCABULARY)[tokens[inside]]
    assert counts.sum() == 3000
    expected = top[inside].double() / top[inside].double().sum() * 3000
    assert chisquare(counts, expected).pvalue > 0.001


def test_a_sample_depends_on_its_seed_and_not_on_its_batch(monkeypatch):
    requests = naive.requests(12, [None, tiny.mask(1)])
    together = run(requests)
    assert together == run(requests, batch_size=1) == run(requests[::-1], batch_size=5)[::-1]
    assert together != run([replace(each, seed=each.seed + 1) for each in requests])
    monkeypatch.setattr(nucleus, "_FIRST_LOOK", 90)
    assert together == run(requests)
