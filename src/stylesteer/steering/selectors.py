"""Ways to pick a style's neurons, given its statistics and the other style's.

Each returns a boolean [layers, FFN width]. Ties go to the earlier neuron.
"""

import numpy as np
from numpy.typing import NDArray

from stylesteer.base.arrays import Floats
from stylesteer.steering.statistics import Statistics

Neurons = NDArray[np.bool_]


def top(scores: Floats, k: int) -> Neurons:
    """The k highest-scoring neurons of the whole model."""
    chosen = np.zeros(scores.size, bool)
    chosen[np.argsort(-scores, axis=None, kind="stable")[:k]] = True
    return chosen.reshape(scores.shape)


def most_active(style: Statistics, k: int) -> Neurons:
    """S' of Lai et al., section 3.1.2."""
    return top(style.mean, k) & (style.mean > 0)


def frequency_difference(style: Statistics, other: Statistics, k: int) -> Neurons:
    """How the code released by Lai et al. ranks neurons."""
    return top(style.frequency - other.frequency, k)


def ape(style: Statistics, other: Statistics, share: float = 0.01, bar: float = 0.95) -> Neurons:
    """Activation probability entropy (Tang et al. 2024)."""
    p = np.stack([style.frequency, other.frequency]).astype(np.float64)
    frequent = p > np.quantile(p, bar)
    normal = np.divide(p, p.sum(0), out=np.zeros_like(p), where=p > 0)
    entropy = -(normal * np.log(normal, out=np.zeros_like(p), where=p > 0)).sum(0)
    entropy[~frequent.any(0)] = np.inf
    return top(-entropy, round(share * entropy.size)) & frequent[0]


def avf(style: Statistics, coverage: float = 0.95) -> Neurons:
    """In each layer, the fewest neurons that make up `coverage` of firings (Tan et al. 2024)."""
    order = np.argsort(-style.frequency, axis=1, kind="stable")
    ranked = np.take_along_axis(style.frequency, order, 1).astype(np.float64)
    before = ranked.cumsum(1) - ranked
    chosen = np.zeros(ranked.shape, bool)
    np.put_along_axis(chosen, order, before < coverage * ranked.sum(1, keepdims=True), 1)
    return chosen


def pnma(style: Statistics, k: int) -> Neurons:
    """The neurons that best tell the style's sentences from the other's (Kojima et al. 2024)."""
    return top(style.precision, k)


def random_like(neurons: Neurons, seed: int) -> Neurons:
    """As many neurons in each layer, drawn at random."""
    return np.random.default_rng(seed).permuted(neurons, axis=1)
