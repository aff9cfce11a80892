import pytest
import tiny
import torch
from engine import naive

from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.contrastive_search import ContrastiveSearch
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.model_contrast import ModelContrast
from stylesteer.models.families import FAMILIES


def run(model, requests, rule):
    return naive.tokens(Engine(model, batch_size=4).complete(requests, rule))


def search_score(model, ids):
    result = naive.forward(model, ids)
    probabilities = result.logits[0, -1].softmax(-1)
    scores = torch.full_like(probabilities, -torch.inf)
    for token in probabilities.topk(3).indices.tolist():
        states = naive.forward(model, [*ids, token]).hidden_states[-1][0]
        likeness = torch.cosine_similarity(states[:-1], states[-1:]).max()
        scores[token] = 0.4 * probabilities[token] - 0.6 * likeness
    return scores


@pytest.mark.parametrize("family", FAMILIES)
def test_contrastive_search_follows_its_equation(family):
    model, requests = tiny.model(family), naive.requests(7, [None, tiny.mask(1)], max_new_tokens=5)
    expected = [naive.decode(model, each, search_score) for each in requests]
    assert run(model, requests, ContrastiveSearch(k=3)) == expected


def test_model_contrast_sets_the_masked_model_against_the_plain_one():
    plain, requests = tiny.model(), naive.requests(8, [tiny.mask(1), tiny.mask(2)])

    def score(masked, ids):
        p, q = (naive.greedy(each, ids).softmax(-1) for each in (masked, plain))
        return (p / q).log().masked_fill(p < 0.1 * p.max(), -torch.inf)

    expected = [naive.decode(plain, each, score) for each in requests]
    assert run(plain, requests, ModelContrast()) == expected


def test_model_contrast_with_no_mask_is_greedy():
    model, requests = tiny.model(), naive.requests()
    assert run(model, requests, ModelContrast()) == run(model, requests, Greedy())
