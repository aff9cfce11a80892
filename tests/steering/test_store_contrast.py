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
    settings = {"lambda": 0.4, "strength": 1.5, "frequency": 0.7, "cutoff": 0.1}
    found = contrast(stores, logits, queries, texts, **settings)
    first, second = (np.bincount(e.values, minlength=WORDS) * 50 / len(e.values) for e in stores)
    for row, text in enumerate(texts):
        p, q = (brute_force(e.keys, e.values, queries[row], logits[row], 0.4, 2, 8) for e in stores)
        bonus = 1.5 * np.log(p / q).clip(-3, 3) + 0.7 * np.log((first + 2) / (second + 2))
        bonus[text] = bonus[text].clip(max=0)
        expected = p * np.exp(bonus) * (p >= 0.1 * p.max())
        assert np.allclose(found[row], expected / expected.sum(), atol=1e-4)
    assert (found == 0).any()


def test_a_word_of_the_style_gains_once_and_not_again(stores):
    logits, queries = torch.zeros(2, WORDS), torch.zeros(2, 4)
    fresh, repeated = contrast(stores, logits, queries, [[], [0]], **{"lambda": 0})
    assert fresh[0] > 2 * fresh[-1]
    assert repeated[0] == pytest.approx(repeated[-1].item())


def test_what_both_stores_share_is_not_amplified(stores):
    logits, queries, same = torch.randn(2, WORDS), torch.randn(2, 4), [stores[0]] * 2
    strong, off = (
        contrast(same, logits, queries, [[], []], strength=each, frequency=each) for each in (5, 0)
    )
    assert torch.allclose(strong, off)
