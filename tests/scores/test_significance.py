import numpy as np
import pytest
from scipy import stats

from stylesteer.scores.significance import estimate, estimate_difference, holm, paired_p


def test_intervals_cover_the_truth_95_times_in_100():
    random = np.random.default_rng(0)
    intervals = [
        estimate({"a": random.random(64) < 0.3, "b": random.random(32) < 0.7}, seed=0)
        for _ in range(400)
    ]
    assert 0.91 <= np.mean([each.low <= 0.5 <= each.high for each in intervals]) <= 0.98


def test_pooling_weighs_directions_equally_and_skips_missing_values():
    strata = {"a": np.zeros(90), "b": np.array([1, 1, np.nan]), "c": np.array([np.nan])}
    assert estimate(strata, seed=0).value == 0.5


@pytest.mark.parametrize(("effect", "least", "most"), [(0, 0.02, 0.08), (0.5, 0.93, 1)])
def test_the_share_of_significant_tests_with_no_effect_and_with_one(effect, least, most):
    random = np.random.default_rng(1)
    p = [paired_p({"a": random.normal(effect, 1, 64)}, seed=0) for _ in range(400)]
    assert least <= np.mean(np.array(p) < 0.05) <= most


def test_on_hits_and_misses_the_test_is_mcnemars():
    differences = np.array([1] * 12 + [-1] * 4 + [0] * 30)
    assert paired_p({"a": differences}, 0) == pytest.approx(stats.binomtest(4, 16).pvalue, abs=0.01)
    assert paired_p({"a": np.zeros(9)}, 0) == 1


def test_holm_by_hand():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.5])
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.5])


def test_with_seeds_that_move_every_sentence_the_intervals_still_cover():
    random, pooled, naive, p = np.random.default_rng(0), [], [], []
    for _ in range(300):
        values = (
            random.normal(0, 1, (64, 1)) + random.normal(0, 1, 3) + random.normal(0, 1, (64, 3))
        )
        pooled.append(estimate({"a": values}, seed=0))
        naive.append(estimate({"a": values.mean(1)}, seed=0))
        p.append(paired_p({"a": values}, seed=0))
    covered, blind = (np.mean([e.low <= 0 <= e.high for e in each]) for each in (pooled, naive))
    assert blind < 0.6 and 0.92 <= covered <= 0.99
    assert np.mean(np.array(p) < 0.05) <= 0.08


def test_two_seeds_that_disagree_give_no_accuracy_outside_0_to_100():
    hits = 100.0 * (np.arange(32)[:, None] < [2, 12])
    found = estimate({"a": hits}, seed=0)
    assert (found.low, found.high) == (0, 100)


def test_seeds_that_agree_count_as_one():
    values = np.append(np.random.default_rng(0).random(30), np.nan)
    alone, repeated = (estimate({"a": each}, 0) for each in (values, np.stack([values] * 3, 1)))
    assert vars(repeated) == pytest.approx(vars(alone))


@pytest.mark.parametrize("count", [1, 4, 64])
def test_all_hits_or_none_get_the_exact_binomial_interval(count):
    least = 100 * stats.binomtest(count, count).proportion_ci().low
    hits, misses = (estimate({"a": np.full(count, e)}, 0, limits=(0, 100)) for e in (100.0, 0.0))
    assert (hits.low, hits.high) == pytest.approx((least, 100))
    assert (misses.low, misses.high) == pytest.approx((0, 100 - least))


@pytest.mark.parametrize(("count", "truth"), [(4, 0.8), (8, 0.9), (16, 0.05), (64, 0.97)])
def test_intervals_cover_near_the_edges_too(count, truth):
    samples = (np.arange(count) < hits for hits in range(count + 1))
    intervals = [estimate({"a": each}, 0, limits=(0, 1)) for each in samples]
    covers = [each.low <= truth <= each.high for each in intervals]
    assert stats.binom.pmf(range(count + 1), count, truth) @ covers >= 0.95


def test_a_difference_is_widened_only_where_it_would_look_certain():
    small = {"a": np.random.default_rng(0).normal(1, 2, 200)}
    assert estimate_difference(small, 0, (0, 100)).low > 0 and paired_p(small, 0) < 0.05
    equal = estimate_difference({"a": np.zeros(4)}, 0, (0, 100))
    assert (equal.low, equal.high) == pytest.approx((-60.2, 60.2), abs=0.1)


def test_one_small_direction_makes_only_its_own_half_uncertain():
    found = estimate({"a": np.full(200, 70.0), "b": np.array([70.0])}, 0, limits=(0, 100))
    assert 35 < found.low < 36


def test_equal_values_with_no_limits_get_no_interval():
    found = estimate({"a": np.full(4, 7.0)}, 0)
    assert found.value == 7 and np.isnan([found.low, found.high]).all()
