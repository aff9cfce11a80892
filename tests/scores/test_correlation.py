import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stylesteer.scores import correlation

RANDOM = np.random.default_rng(0)
SENTENCES, SYSTEMS = np.repeat(np.arange(30), 4), np.tile([*"abcd"], 30)
RATED = RANDOM.integers(1, 5, 120) * 1.0
SCORED = (RATED + RANDOM.normal(0, 1, 120)).round(1)


@pytest.mark.parametrize("draw", [0, 1, 2])
def test_each_resample_equals_scipy_on_the_rows_that_it_drew(draw):
    weights = correlation.resample(SENTENCES, seed=0)
    rows = pd.DataFrame({"rated": RATED, "scored": SCORED, "system": SYSTEMS})
    rows.loc[5, "scored"] = np.nan
    pair = RATED, rows["scored"].to_numpy(), weights
    drawn = rows.loc[rows.index.repeat(weights[draw].astype(int))].dropna()
    means = drawn.groupby("system").mean()
    found = correlation.by_sentence(*pair)[draw], correlation.by_system(*pair, SYSTEMS)[draw]
    assert found == pytest.approx(
        (
            stats.spearmanr(drawn.rated, drawn.scored)[0],
            stats.pearsonr(means.rated, means.scored)[0],
        )
    )


def test_rewrites_of_one_sentence_are_drawn_together():
    weights = correlation.resample(SENTENCES, seed=0).reshape(-1, 30, 4)
    assert (np.ptp(weights, axis=2) == 0).all() and np.ptp(weights[1]) > 0


def test_a_constant_score_or_two_systems_have_no_correlation():
    weights = correlation.resample(SENTENCES, seed=0)
    assert np.isnan(correlation.by_sentence(RATED, np.ones(120), weights)).all()
    assert np.isnan(correlation.by_system(RATED, SCORED, weights, SYSTEMS == "a")).all()
