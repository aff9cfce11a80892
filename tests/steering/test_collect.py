import copy

import numpy as np
import pytest
import tiny
import torch
from sklearn.metrics import average_precision_score

from stylesteer.models.families import FAMILIES
from stylesteer.steering import collect as module
from stylesteer.steering.collect import average_precision
from stylesteer.steering.statistics import Statistics

FIRST, SECOND = tiny.sentences(side=0)[:9], tiny.sentences(side=1)[:7]


def collect(model, *styles):
    return [Statistics(**arrays) for arrays in module.collect(model, *styles)]


@torch.no_grad()
def activations(model, text):
    """[layers, tokens, width] of one sentence alone, so unpadded, less its first position."""
    seen = []
    hooks = [
        each.register_forward_hook(lambda _, __, out: seen.append(out[0]))
        for each in model.activations
    ]
    model.network(torch.tensor([model.tokenizer.encode(text)]))
    for hook in hooks:
        hook.remove()
    return torch.stack(seen)[:, 1:].numpy()


@pytest.mark.parametrize("family", FAMILIES)
def test_neither_padding_nor_bos_enters_the_statistics(family):
    model = tiny.model(family)
    for statistics, texts in zip(collect(model, FIRST, SECOND), (FIRST, SECOND), strict=True):
        tokens = np.concatenate([activations(model, text) for text in texts], axis=1)
        assert statistics.mean.shape == (tiny.LAYERS, tiny.FFN_WIDTH)
        np.testing.assert_allclose(statistics.mean, tokens.mean(1), atol=1e-4)
        # An activation within rounding of 0 may fall either way, for one token.
        assert np.abs(statistics.frequency - (tokens > 0).mean(1)).sum() < 2 / tokens.shape[1]


def test_the_first_position_does_not_count_where_there_is_no_bos():
    model = copy.deepcopy(tiny.model())
    with_bos = collect(model, FIRST, SECOND)
    # The same tokens, of which the first is now an ordinary one.
    model.tokenizer.bos_token = None
    for ours, expected in zip(collect(model, FIRST, SECOND), with_bos, strict=True):
        np.testing.assert_equal(ours.arrays(), expected.arrays())


def test_texts_of_one_token_give_empty_statistics_and_no_nan():
    first, _ = collect(tiny.model(), ["", ""], SECOND)
    assert not first.mean.any() and not first.stream.any()


def test_precision_compares_the_first_sentences_of_each_style(monkeypatch):
    monkeypatch.setattr(module, "PNMA_SENTENCES", 5)
    monkeypatch.setattr(module, "pass_tokens", lambda model: 40)
    model = tiny.model()
    first, second = collect(model, FIRST, SECOND)
    means = np.array([activations(model, text).mean(1) for text in FIRST[:5] + SECOND[:5]])
    labels = np.arange(10) < 5
    for layer, unit in [(0, 0), (1, 17), (3, 47)]:
        scores = means[:, layer, unit]
        assert first.precision[layer, unit] == pytest.approx(
            average_precision_score(labels, scores)
        )
        assert second.precision[layer, unit] == pytest.approx(
            average_precision_score(~labels, scores)
        )


def test_with_three_styles_precision_is_against_both_others():
    model, third = tiny.model(), tiny.sentences("politeness")[:7]
    styles = FIRST[:7], SECOND, third
    means = np.array([activations(model, text).mean(1) for texts in styles for text in texts])
    for place, statistics in enumerate(collect(model, *styles)):
        expected = average_precision_score(np.arange(21) // 7 == place, means[:, 1, 17])
        assert statistics.precision[1, 17] == pytest.approx(expected)


def test_average_precision_by_hand_and_with_ties():
    first, second = torch.tensor([[4.0, 0], [2, 0]]), torch.tensor([[3.0, 0], [1, 0]])
    # Neuron 0 ranks first, second, first, second. Neuron 1 never moves, so it is at chance.
    expected = [[(1 + 2 / 3) / 2, 0.5], [(1 / 2 + 2 / 4) / 2, 0.5]]
    np.testing.assert_allclose(average_precision(first, second), expected, rtol=1e-6)
