"""The most probable token."""

from dataclasses import dataclass

from torch import Tensor

from stylesteer.engine.rule import Needs, Step
from stylesteer.models.language_model import LanguageModel


@dataclass(frozen=True)
class Greedy:
    def needs(self, model: LanguageModel) -> Needs:
        return Needs()

    def choose(self, step: Step) -> Tensor:
        return step.penalise(step.logits()).argmax(-1)
