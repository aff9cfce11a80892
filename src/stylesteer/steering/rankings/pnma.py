"""The neurons that best tell a style's sentences from the others' (Kojima et al. 2024)."""

from stylesteer.base.arrays import Neurons
from stylesteer.base.registry import register
from stylesteer.steering.ranking import Ranking, top
from stylesteer.steering.statistics import Statistics


@register("pnma")
class Pnma(Ranking):
    default_k = 1000

    def select(self, style: Statistics, other: Statistics, k: int) -> Neurons:
        return top(style.precision, k)
