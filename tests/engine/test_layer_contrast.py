import pytest
import tiny
import torch
from engine import naive
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

from stylesteer.base.errors import UserError
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.layer_contrast import LayerContrast, candidate_layers, divergence
from stylesteer.engine.step import Penalty
from stylesteer.models.families import FAMILIES


def reversed_jsd(p, q):
    middle = (p + q) / 2
    return (entropy(middle, p) + entropy(middle, q)) / (2 * len(p))


def by_the_book(rule):
    def score(model, ids):
        result = naive.forward(model, ids)
        p = result.logits[0, -1].double().softmax(-1)
        early = [result.hidden_states[layer][0, -1] for layer in rule.layers]
        logits = [
            model.cap(model.head(model.norm(each)))
            if rule.final_norm
            else model.head(each) / getattr(model.config, "logits_scaling", 1)
            for each in early
        ]
        distance = jensenshannon if rule.true_jsd else reversed_jsd
        q = max((each.double().softmax(-1) for each in logits), key=lambda q: distance(p, q))
        return (p / q).log().masked_fill(p < rule.alpha * p.max(), -torch.inf)

    return score


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    "rule",
    [
        LayerContrast(layers=(0, 1, 3)),
        LayerContrast(layers=(1, 2, 3), alpha=0.3, final_norm=True, true_jsd=True),
    ],
    ids=str,
)
def test_tokens_follow_the_equations(family, rule):
    model, requests = tiny.model(family), naive.requests(6, [None, tiny.mask(1)])
    expected = [naive.decode(model, each, by_the_book(rule), penalty=1.2) for each in requests]
    assert naive.tokens(Engine(model).complete(requests, rule, Penalty(1.2))) == expected


def test_both_divergences_match_scipy():
    p, q = torch.tensor([0.7, 0.2, 0.1]), torch.tensor([0.1, 0.3, 0.6])
    assert divergence(p.log(), q.log(), False) == pytest.approx(reversed_jsd(p, q), rel=1e-5)
    assert divergence(p.log(), q.log(), True) == pytest.approx(jensenshannon(p, q) ** 2, rel=1e-5)


@pytest.mark.parametrize(
    ("name", "depth", "tied", "expected"),
    [
        ("style", 30, True, [26, 27, 28, 29]),
        ("low", 12, False, [0, 2, 4]),
        ("low", 12, True, [2, 4]),
        ("low", 6, True, [2]),
        ("low", 4, True, [2]),
        ("low", 80, False, list(range(0, 20, 2))),
        ("high", 12, False, [6, 8, 10]),
        ("high", 80, False, list(range(60, 80, 2))),
    ],
)
def test_named_layers(name, depth, tied, expected):
    assert candidate_layers(name, depth, tied) == expected


def test_the_last_layer_is_no_candidate():
    with pytest.raises(UserError, match="from 0 to 29"):
        candidate_layers((30,), 30, False)
