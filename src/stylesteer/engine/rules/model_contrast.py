"""Contrast the masked model with itself unmasked, as the latest code of Lai et al. does."""

from typing import TYPE_CHECKING

from stylesteer.base.registry import register
from stylesteer.base.settings import Share
from stylesteer.engine.rule import DecodingRule, Needs
from stylesteer.engine.rules.layer_contrast import contrast

if TYPE_CHECKING:
    from torch import Tensor

    from stylesteer.engine.step import Step
    from stylesteer.models.language_model import LanguageModel


@register("model-contrast")
class ModelContrast(DecodingRule):
    alpha: Share = 0.1

    def needs(self, model: "LanguageModel") -> Needs:
        return Needs(unmasked=True)

    def choose(self, step: "Step") -> "Tensor":
        assert step.unmasked is not None
        masked = step.logits().log_softmax(-1)
        unmasked = step.model.cap(step.head(step.unmasked)).log_softmax(-1)
        # With no mask the two are one model, and their difference only rounding: be greedy.
        has_mask = [bool(row.request.mask or row.request.vector) for row in step.rows]
        scores = contrast(masked, unmasked * masked.new_tensor(has_mask)[:, None], self.alpha)
        return step.penalise(scores).argmax(-1)
