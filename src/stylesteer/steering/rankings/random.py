"""A control: as many neurons in each layer as `sneuron` has, drawn at random."""

import numpy as np

from stylesteer.base.arrays import Neurons
from stylesteer.base.registry import register
from stylesteer.steering.rankings.sneuron import MostActive


@register("random")
class Random(MostActive):
    samples = True

    def finish(self, neurons: Neurons, seed: int) -> Neurons:
        return np.random.default_rng(seed).permuted(neurons, axis=1)

    @property
    def tuned_as(self) -> MostActive:
        return MostActive()
