"""Add the difference of two styles' means to the neurons where it is largest once standardised."""

import numpy as np
from pydantic import Field, PositiveInt

from stylesteer.base.registry import register
from stylesteer.base.settings import Share
from stylesteer.engine.interventions import SteeringVector
from stylesteer.steering.component import Component, StylePair
from stylesteer.steering.ranking import top
from stylesteer.steering.statistics import Statistics


@register("shift")
class Shift(Component):
    provides = "vector"
    needs = (Statistics,)

    strength: float = Field(default=2, ge=-100, le=100)
    share: Share = 0.025  # of all neurons
    budget: PositiveInt | None = 3

    def prepare(self, pair: StylePair) -> SteeringVector:
        source, target = pair.source.learnt(Statistics), pair.target.learnt(Statistics)
        difference = target.ffn[0] - source.ffn[0]
        standardised = np.abs(difference) / np.sqrt(source.ffn[1] + target.ffn[1] + 1e-12)
        chosen = top(standardised, round(self.share * difference.size))
        return SteeringVector("ffn", self.strength * difference * chosen, self.budget)
