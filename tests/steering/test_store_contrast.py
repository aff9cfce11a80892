import numpy as np
import pytest
import torch
from steering.test_datastore import brute_force, store_of

from stylesteer.steering.datastore.contrast import StoreContrast
from stylesteer.steering.datastore.settings import ContrastSettings

WORDS = 12


@pytest.fixture
def stores(tmp_path):
    torch.manual_seed(0)
    # Only the first has the token 0, and neither has the last two.
    held = {"a": torch.randint(0, 9, [60]), "b": torch.randint(1, 10, [40])}
    return [
        store_of(tmp_path / name, torch.randn(len(values), 4), values, neighbours=8)
        for name, values in held.items()
    ]


def contrast(stores, logits, queries, texts, **settings):
    chosen = ContrastSettings.model_validate({"T": 2} | settings)
    return StoreContrast.of(*stores, chosen).mix(logits, queries, texts).softmax(-1)


def test_the_rule_equals_its_formula(stores):
    logits, queries, texts = 2 * torch.randn(3, WORDS), torch.randn(3, 4), [[], [0, 3], [9]]
    settings = {"lambda": 0.4, "strength": 1.5, "frequency": 0.7, "cutoff": 0.1, "budget": 1}
    found = contrast(stores, logits, queries, texts, **settings)
    first, second = (np.bincount(e.values, minlength=WORDS) * 50 / len(e.values) for e in stores)
    for row, text in enumerate(texts):
        p, q = (brute_force(e.keys, e.values, queries[row], logits[row], 0.4, 2, 8) for e in stores)
        ratios, plain = np.log((first + 2) / (second + 2)), logits[row].softmax(-1).numpy()
        left = max(0, 1 - ratios[text].sum())
        bonus = 1.5 * np.log(p / q).clip(-3, 3) + 0.7 * ratios.clip(max=left)
        bonus[text] = bonus[text].clip(max=0)
        expected = p**2 * np.exp(bonus) * (plain >= 0.1 * plain.max())
        assert np.allclose(found[row], expected / expected.sum(), atol=1e-4)
    assert (found == 0).any()


def test_a_word_of_the_style_gains_once_and_not_again(stores):
    logits, queries = torch.zeros(2, WORDS), torch.zeros(2, 4)
    fresh, repeated = contrast(stores, logits, queries, [[], [0]], **{"lambda": 0})
    assert fresh[0] > 2 * fresh[-1]
    assert repeated[0] == pytest.approx(repeated[-1].item())


def test_a_store_cannot_bring_in_a_token_that_the_model_finds_unfit(stores):
    logits = torch.zeros(1, WORDS)
    logits[0, 0] = -5
    query = torch.tensor(stores[0].keys[stores[0].values == 0][:1]).float()
    settings = {"lambda": 0.5, "T": 0.01}
    assert contrast(stores, logits, query, [[]], **settings)[0, 0] == 0
    assert contrast(stores, logits, query, [[]], **settings, cutoff=0)[0, 0] > 0.9


def test_text_that_has_the_style_is_pushed_no_further(tmp_path):
    held = {"a": [0, 1, 2] * 20, "b": [3, 4, 5] * 20}
    stores = [store_of(tmp_path / e, torch.randn(60, 4), held[e], neighbours=8) for e in held]
    texts = [[9], [0, 1, 0], [0, 1, 0, 3, 4]]
    found = contrast(stores, torch.zeros(3, WORDS), torch.zeros(3, 4), texts, **{"lambda": 0})
    neutral, styled, undone = (found[:, 2] / found[:, -1]).tolist()
    assert styled == pytest.approx(1)
    assert min(neutral, undone) > 100


def test_a_pair_of_tokens_is_repeated_only_if_nothing_else_fits(stores):
    logits = torch.full((2, WORDS), -20.0)
    logits[:, 11], logits[0, 5] = 0, -3
    found = contrast(stores, logits, torch.zeros(2, 4), [[10, 11, 10]] * 2)
    assert found.argmax(1).tolist() == [5, 11]


def test_what_both_stores_share_is_not_amplified(stores):
    logits, queries, same = torch.randn(2, WORDS), torch.randn(2, 4), [stores[0]] * 2
    strong, off = (
        contrast(same, logits, queries, [[], []], strength=each, frequency=each) for each in (5, 0)
    )
    assert torch.allclose(strong, off)
