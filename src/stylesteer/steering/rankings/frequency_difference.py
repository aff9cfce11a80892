"""How the code released by Lai et al. ranks neurons."""

from stylesteer.base.arrays import Neurons
from stylesteer.base.registry import register
from stylesteer.steering.ranking import Ranking, top
from stylesteer.steering.statistics import Statistics


@register("frequency-difference")
class FrequencyDifference(Ranking):
    def select(self, style: Statistics, other: Statistics, k: int) -> Neurons:
        return top(style.frequency - other.frequency, k)
