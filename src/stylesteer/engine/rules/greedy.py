"""The most probable token."""

from typing import TYPE_CHECKING

from stylesteer.base.registry import register
from stylesteer.engine.rule import DecodingRule, Needs

if TYPE_CHECKING:
    from torch import Tensor

    from stylesteer.engine.step import Step
    from stylesteer.models.language_model import LanguageModel


@register("greedy")
class Greedy(DecodingRule):
    def needs(self, model: "LanguageModel") -> Needs:
        return Needs(drafts=True)

    def choose(self, step: "Step") -> "Tensor":
        return step.penalise(step.logits()).argmax(-1)
