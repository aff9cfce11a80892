"""Activation probability entropy (Tang et al. 2024)."""

import numpy as np

from stylesteer.base.arrays import Neurons
from stylesteer.base.registry import register
from stylesteer.base.settings import Share
from stylesteer.steering.ranking import Ranking, top
from stylesteer.steering.statistics import Statistics


@register("ape")
class Ape(Ranking):
    takes_k = False

    share: Share = 0.01  # of all neurons
    quantile: Share = 0.95  # of firing frequencies, which a neuron must pass in either style

    def select(self, style: Statistics, other: Statistics, k: int) -> Neurons:
        p = np.stack([style.frequency, other.frequency]).astype(np.float64)
        frequent = p > np.quantile(p, self.quantile)
        normal = np.divide(p, p.sum(0), out=np.zeros_like(p), where=p > 0)
        entropy = -(normal * np.log(normal, out=np.zeros_like(p), where=p > 0)).sum(0)
        entropy[~frequent.any(0)] = np.inf
        return top(-entropy, round(self.share * entropy.size)) & frequent[0]
