"""Activation value frequency (Tan et al. 2024)."""

import numpy as np

from stylesteer.base.arrays import Neurons
from stylesteer.base.registry import register
from stylesteer.steering.ranking import Ranking
from stylesteer.steering.statistics import Statistics

_COVERAGE = 0.95


@register("avf")
class Avf(Ranking):
    takes_k = False

    def select(self, style: Statistics, other: Statistics, k: int) -> Neurons:
        return covering(style) & ~covering(other)


def covering(style: Statistics) -> Neurons:
    """In each layer, the fewest neurons that make up nearly all of its firings."""
    order = np.argsort(-style.frequency, axis=1, kind="stable")
    ranked = np.take_along_axis(style.frequency, order, 1).astype(np.float64)
    before = ranked.cumsum(1) - ranked
    chosen = np.zeros(ranked.shape, bool)
    np.put_along_axis(chosen, order, before < _COVERAGE * ranked.sum(1, keepdims=True), 1)
    return chosen
