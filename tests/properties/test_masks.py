import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from stylesteer.steering.components.mask import Deactivation
from stylesteer.steering.statistics import Statistics

# Few values, so that ties are common.
MEANS = arrays(np.float32, (3, 8), elements=st.sampled_from([-1, 0, 0.5, 1, 2]), fill=st.nothing())
SHARES = MEANS.map(lambda means: (means + 1) / 3)
STYLES = st.builds(Statistics, MEANS, SHARES, SHARES, st.none(), st.none())
KS = st.integers(1, 24)


def mask(source, target, k, seed=0, ranking="sneuron", **settings):
    return Deactivation(ranking=ranking, **settings).build(source, target, k, seed).neurons


@given(STYLES, STYLES, KS)
def test_sneuron_takes_the_most_active_neurons_that_the_other_style_lacks(source, target, k):
    own, other = (
        mask(source, target, k, side=s, remove_overlap=False) for s in ("source", "target")
    )
    assert own.sum() == min(k, (source.mean > 0).sum())
    assert source.mean[own].min(initial=9) >= source.mean[~own].max(initial=-9)
    assert np.array_equal(mask(source, target, k), own & ~other)
    assert np.array_equal(mask(source, target, k, side="both"), own ^ other)


@given(STYLES, STYLES, KS, st.sampled_from(["sneuron", "frequency-difference", "ape", "avf"]))
def test_the_target_side_is_the_source_side_of_the_way_back(source, target, k, ranking):
    there = mask(source, target, k, ranking=ranking, side="target")
    assert np.array_equal(there, mask(target, source, k, ranking=ranking))


@given(STYLES, STYLES, KS, st.integers(0, 9))
def test_a_random_mask_follows_its_seed_and_matches_sneuron_layer_by_layer(source, target, k, seed):
    drawn = mask(source, target, k, seed, "random")
    assert np.array_equal(drawn, mask(source, target, k, seed, "random"))
    assert np.array_equal(drawn.sum(1), mask(source, target, k).sum(1))
