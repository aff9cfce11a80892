"""Each ranking on a case worked by hand: 2 layers of 4 neurons, numbered 0 to 7."""

import numpy as np
import pytest

from stylesteer.engine.interventions import Mask
from stylesteer.steering.components.mask import Deactivation
from stylesteer.steering.rankings.ape import Ape
from stylesteer.steering.rankings.avf import covering
from stylesteer.steering.statistics import Statistics


def style(mean=(0,) * 8, frequency=(0,) * 8, precision=(0,) * 8):
    arrays = (np.array(each, np.float32).reshape(2, 4) for each in (mean, frequency, precision))
    return Statistics(*arrays, stream=None, ffn=None)


def chosen(neurons):
    return np.flatnonzero(neurons).tolist()


def built(source, target, tuned=0, seed=0, **settings):
    return chosen(Deactivation(**settings).build(source, target, tuned, seed).neurons)


SOURCE = style(mean=[9, 1, -5, 0, 2, 8, 0, 7])  # ranked 0, 5, 7, 4, 1
TARGET = style(mean=[9, 6, 0, 0, 0, 1, 5, -1])  # ranked 0, 1, 6, 5


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"k": 3}, [5, 7]),
        ({"k": 4}, [4, 7]),
        ({"k": 3, "side": "target"}, [1, 6]),
        ({"k": 3, "side": "both"}, [1, 5, 6, 7]),
        ({"k": 3, "remove_overlap": False}, [0, 5, 7]),
        ({"k": 8, "remove_overlap": False}, [0, 1, 4, 5, 7]),  # only means above 0
    ],
)
def test_sneuron_is_the_top_k_less_the_other_styles(settings, expected):
    assert built(SOURCE, TARGET, ranking="sneuron", **settings) == expected


def test_the_tuned_k_counts_only_where_none_is_given():
    assert built(SOURCE, TARGET, tuned=3, ranking="sneuron") == [5, 7]
    assert built(SOURCE, TARGET, tuned=3, ranking="sneuron", k=4) == [4, 7]


def test_frequency_difference():
    source = style(frequency=[0.9, 0.5, 0.1, 0, 0.4, 0.2, 0, 1])
    target = style(frequency=[0.8, 0.1, 0.9, 0, 0.1, 0.2, 0, 1])
    assert built(source, target, ranking="frequency-difference", k=2) == [1, 4]


def test_ape_keeps_low_entropy_neurons_that_fire_often_and_its_sets_overlap():
    first = style(frequency=[0.9, 0.1, 0.9, 0.8, 0.2, 0, 0.1, 0.1])
    second = style(frequency=[0.1, 0.6, 0.6, 0.8, 0, 0, 0.1, 0.1])
    # The bar is 0.4, which drops 4 to 7, though 4 has no entropy. Entropy then ranks 0, 1, 2, 3.
    ape = Ape(share=3 / 8, quantile=9.5 / 15)
    assert chosen(ape.select(first, second, 0)) == [0, 2]
    assert chosen(ape.select(second, first, 0)) == [1, 2]


def test_avf_covers_the_firings_of_each_layer_then_subtracts_the_target():
    source = style(frequency=[0.60, 0.30, 0.06, 0.04, 0, 0.01, 0.97, 0.02])
    target = style(frequency=[0.50, 0.02, 0.02, 0.46, 0, 0, 0, 0])
    assert chosen(covering(source)) == [0, 1, 2, 6]
    assert chosen(covering(target)) == [0, 3]
    assert built(source, target, ranking="avf") == [1, 2, 6]


def test_pnma_takes_the_highest_average_precision_and_ties_go_to_the_earlier():
    source = style(precision=[0.5, 0.9, 0.5, 0.7, 0.7, 0.2, 1, 0.5])
    assert built(source, style(), ranking="pnma", k=3) == [1, 3, 6]


def test_random_has_as_many_in_each_layer_and_follows_its_seed():
    draws = [built(SOURCE, TARGET, 3, seed, ranking="random") for seed in range(8)]
    assert all(len(draw) == 2 and min(draw) >= 4 for draw in draws)
    assert len({tuple(draw) for draw in draws}) > 1
    assert draws[0] == built(SOURCE, TARGET, 3, 0, ranking="random")


def test_masks_of_the_same_neurons_are_one():
    assert len({Mask(np.eye(3, dtype=bool)), Mask(np.eye(3) > 0), Mask(np.eye(3) < 1)}) == 2
