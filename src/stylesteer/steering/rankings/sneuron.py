"""The most active neurons: S' of Lai et al., section 3.1.2."""

from stylesteer.base.arrays import Neurons
from stylesteer.base.registry import register
from stylesteer.steering.ranking import Ranking, top
from stylesteer.steering.statistics import Statistics


@register("sneuron")
class MostActive(Ranking):
    overlaps = True

    def select(self, style: Statistics, other: Statistics, k: int) -> Neurons:
        return top(style.mean, k) & (style.mean > 0)
