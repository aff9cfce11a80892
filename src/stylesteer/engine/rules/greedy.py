"""The most probable token."""

from typing import TYPE_CHECKING

from stylesteer.base.registry import register
from stylesteer.engine.rule import DecodingRule

if TYPE_CHECKING:
    from torch import Tensor

    from stylesteer.engine.step import Step


@register("greedy")
class Greedy(DecodingRule):
    def choose(self, step: "Step") -> "Tensor":
        return step.penalise(step.logits()).argmax(-1)
