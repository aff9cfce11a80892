"""Bootstrap intervals, paired tests and Holm's correction.

Values come in *strata*, one for each direction. A pooled figure is the mean of the directions'
figures, so each direction counts equally and is resampled apart.

A stratum is [sentences], or [sentences, seeds]. A sentence then counts once, with its mean. One
seed may also move all sentences together, as a random mask does, so the spread of the seeds' own
figures is added to the resamples, with the tails of Student's t.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylesteer.base.arrays import Floats
from stylesteer.base.storage import seed_for

RESAMPLES = 2000
# Enough for p to reach 0.05 / 500, since a table may hold hundreds of tests.
FLIPS = 10_000
LEVEL = 0.05

Strata = Mapping[str, Floats]
Limits = tuple[float, float] | None  # the least and the most that a value can be


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def estimate(
    strata: Strata, seed: int, statistic: Callable[..., Any] = np.mean, limits: Limits = None
) -> Estimate:
    """With its 95% percentile interval. NaNs are left out.

    A resample holds only values that were seen, so four hits in four would look certain. With
    `limits`, the interval also allows for unseen values; without, equal values give no interval.
    """
    noise = _seed_noise(strata, seed, RESAMPLES, statistic)
    given, strata = strata, _finite(strata)
    if not strata:
        return Estimate(np.nan, np.nan, np.nan)
    resampled = [
        statistic(values[_resamples(seed, name, len(values))], axis=1)
        for name, values in strata.items()
    ]
    low, high = np.quantile(np.mean(resampled, axis=0) + noise, [LEVEL / 2, 1 - LEVEL / 2])
    if np.any(noise):  # The tails of t would reach past any score that a sentence can have.
        seen = np.ma.masked_invalid(np.concatenate([*map(np.ravel, given.values())]))
        low, high = np.clip([low, high], seen.min(), seen.max())
    value = np.mean([statistic(values) for values in strata.values()])
    if limits:
        unseen = _unseen_share([len(values) for values in strata.values()])
        least, most = value + unseen * (np.array(limits) - value)
        low, high = min(low, least), max(high, most)
    elif np.isclose(low, high, rtol=1e-9, atol=0):
        low = high = np.nan
    return Estimate(float(value), float(low), float(high))


def estimate_difference(differences: Strata, seed: int, limits: Limits = None) -> Estimate:
    """`limits` are the score's. They count only where every sentence has the same difference:
    elsewhere they would put 0 inside the interval of a small effect that the test finds."""
    found = estimate(differences, seed)
    if limits and np.isnan(found.low):
        span = limits[1] - limits[0]
        return estimate(differences, seed, limits=(-span, span))
    return found


def _unseen_share(counts: Sequence[int]) -> float:
    """The largest share of a population that samples of these sizes may well have missed whole.

    It is Clopper and Pearson's bound for no event. Strata count equally, so the smallest decides,
    but no stratum can hide more than it would alone.
    """
    together = 1 - (LEVEL / 2) ** (1 / (len(counts) * min(counts)))
    return min(together, float(np.mean([1 - (LEVEL / 2) ** (1 / count) for count in counts])))


def paired_p(differences: Strata, seed: int) -> float:
    """Two-sided. If two methods are alike, each sentence's difference could as well be negated."""
    strata = _finite(differences)
    if not strata:
        return np.nan
    flipped = sum(_signs(seed, name, len(each)) @ each / len(each) for name, each in strata.items())
    flipped = flipped + len(strata) * _seed_noise(differences, seed, FLIPS, np.mean)
    observed = sum(each.mean() for each in strata.values())
    # The margin keeps rounding from breaking exact ties.
    return (1 + int((np.abs(flipped) >= abs(observed) - 1e-9).sum())) / (1 + FLIPS)


def holm(p_values: Sequence[float]) -> Floats:
    """Adjusted p-values. NaNs stay, and do not count as tests."""
    p = np.array(p_values, float)
    order = np.argsort(p)[: np.isfinite(p).sum()]
    p[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)))
    return p


def _finite(strata: Strata) -> dict[str, Floats]:
    arrays = {name: _by_sentence(np.asarray(values, float)) for name, values in strata.items()}
    return {
        name: each[np.isfinite(each)] for name, each in arrays.items() if np.isfinite(each).any()
    }


def _by_sentence(values: Floats) -> Floats:
    if values.ndim == 1 or values.shape[1] == 1:
        return values.ravel()
    return np.ma.masked_invalid(values).mean(1).filled(np.nan)


def _seed_noise(strata: Strata, seed: int, count: int, statistic: Callable[..., Any]) -> Any:
    """Draws of the error that comes from having only these seeds; 0 with a single one."""
    seeds = max((np.shape(each)[1] for each in strata.values() if np.ndim(each) == 2), default=1)
    if seeds == 1:
        return 0
    parts = (_finite({name: each[:, n] for name, each in strata.items()}) for n in range(seeds))
    figures = [np.mean([*map(statistic, part.values())]) for part in parts if part]
    if len(figures) < 2:
        return 0
    draws = np.random.default_rng(seed_for(seed, "seeds")).standard_t(len(figures) - 1, count)
    return draws * np.std(figures, ddof=1) / np.sqrt(len(figures))


# Seeded by direction, so that a figure has the same interval in every table that shows it.
@lru_cache(maxsize=32)
def _resamples(seed: int, name: str, count: int) -> NDArray[np.int32]:
    random = np.random.default_rng(seed_for(seed, name, "resamples"))
    return random.integers(0, count, (RESAMPLES, count), np.int32)


@lru_cache(maxsize=32)
def _signs(seed: int, name: str, count: int) -> NDArray[np.int8]:
    random = np.random.default_rng(seed_for(seed, name, "signs"))
    return random.integers(0, 2, (FLIPS, count), np.int8) * np.int8(2) - np.int8(1)
