"""Add the difference of two styles' means to the residual stream at one layer."""

import numpy as np
from pydantic import Field, PositiveInt

from stylesteer.base.registry import register
from stylesteer.engine.interventions import SteeringVector
from stylesteer.steering.component import Component, StylePair
from stylesteer.steering.statistics import Statistics


@register("vector")
class Vector(Component):
    provides = "vector"
    needs = (Statistics,)

    # The vector's length, in units of a token's usual distance from the mean. One strength then
    # suits both similar and very different styles.
    strength: float = Field(default=0.4, ge=-10, le=10)
    depth: float = Field(default=0.8, ge=0, le=1)  # of its layer, as a share of all
    budget: PositiveInt | None = 4

    def prepare(self, pair: StylePair) -> SteeringVector:
        source, target = pair.source.learnt(Statistics), pair.target.learnt(Statistics)
        values = np.zeros_like(source.stream[0])
        layer = min(int(self.depth * len(values)), len(values) - 1)
        difference = target.stream[0, layer] - source.stream[0, layer]
        spread = np.sqrt((source.stream[1, layer] + target.stream[1, layer]).sum() / 2)
        values[layer] = self.strength * spread * difference / (np.linalg.norm(difference) or 1)
        return SteeringVector("stream", values, self.budget)
