"""How well a score agrees with people, over resamples of the source sentences.

Rewrites of one sentence are not independent, so a resample takes or leaves them together. It is a
row of weights: how often each rewrite was drawn. The first row is the sample itself.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stylesteer.base.arrays import Floats
from stylesteer.scores.significance import LEVEL, RESAMPLES, Estimate


def resample(sentences: NDArray[Any], seed: int) -> Floats:
    unique, places = np.unique(sentences, return_inverse=True)
    count = len(unique)
    drawn = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return np.vstack([np.ones(count), drawn])[:, places]


def by_sentence(first: Floats, second: Floats, weights: Floats) -> Floats:
    """Spearman's correlation in each resample. Pairs with a NaN are left out."""
    first, second, weights, _ = _known(first, second, weights)
    return _pearson(_ranks(first, weights), _ranks(second, weights), weights)


def by_system(first: Floats, second: Floats, weights: Floats, systems: NDArray[Any]) -> Floats:
    """Pearson's correlation of the systems' means, of which there are too few to rank."""
    first, second, weights, kept = _known(first, second, weights)
    members = _members(systems[kept])[0]
    if members.shape[1] < 3:  # Two points always lie on a line.
        return np.full(len(weights), np.nan)
    with np.errstate(invalid="ignore"):
        x, y = ((weights * each) @ members / (weights @ members) for each in (first, second))
    return _pearson(x, y, np.ones_like(x))


def summarise(correlations: Floats) -> Estimate:
    value, resampled = correlations[0], correlations[1:][np.isfinite(correlations[1:])]
    if not (len(resampled) and np.ptp(resampled) > 1e-9):
        return Estimate(value, np.nan, np.nan)
    return Estimate(value, *np.quantile(resampled, [LEVEL / 2, 1 - LEVEL / 2]))


def _known(first: Floats, second: Floats, weights: Floats) -> tuple[Floats, Floats, Floats, Any]:
    kept = np.isfinite(first) & np.isfinite(second)
    return first[kept], second[kept], weights[:, kept], kept


def _members(values: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
    """[values, distinct values] in rising order, with a 1 where they are equal; and its places."""
    distinct, places = np.unique(values, return_inverse=True)
    cells = np.ones(len(values)), (np.arange(len(values)), places)
    return csr_array(cells, shape=(len(values), len(distinct))), places


def _ranks(values: Floats, weights: Floats) -> Floats:
    """Ties get their mean rank."""
    members, places = _members(values)
    counts = weights @ members
    return (counts.cumsum(1) - counts / 2)[:, places]


def _pearson(x: Floats, y: Floats, weights: Floats) -> Floats:
    """NaN where either is constant."""
    with np.errstate(invalid="ignore", divide="ignore"):
        total = weights.sum(1, keepdims=True)
        x, y = (each - (weights * each).sum(1, keepdims=True) / total for each in (x, y))
        spreads = np.array([(weights * each**2).sum(1) for each in (x, y)])
        found = (weights * x * y).sum(1) / np.sqrt(spreads.prod(0))
    return np.where(spreads.min(0) > 1e-18, found, np.nan)
