"""Contrastive search (Su et al. 2022): a probable token that is unlike the text so far."""

from typing import TYPE_CHECKING

from pydantic import Field

from stylesteer.base.registry import register
from stylesteer.engine.rule import DecodingRule, Needs

if TYPE_CHECKING:
    from torch import Tensor

    from stylesteer.engine.step import Step
    from stylesteer.models.language_model import LanguageModel


@register("contrastive-search")
class ContrastiveSearch(DecodingRule):
    k: int = Field(default=4, ge=1, le=64)
    alpha: float = Field(default=0.6, ge=0, le=1)

    def needs(self, model: "LanguageModel") -> Needs:
        return Needs(history=True, lookahead=self.k)

    def choose(self, step: "Step") -> "Tensor":
        import torch
        from torch.nn.functional import normalize
        from torch.nn.utils.rnn import pad_sequence

        probabilities, candidates = step.penalise(step.logits()).softmax(-1).topk(self.k)
        states = normalize(step.peek(candidates)[:, :, 0].float(), dim=-1)  # [rows, k, hidden]
        history = pad_sequence([torch.cat(row.history) for row in step.rows], batch_first=True)
        cosines = states @ normalize(history.float(), dim=-1).mT  # [rows, k, tokens]
        likeness = cosines.masked_fill_(~history.any(-1)[:, None], -1).amax(-1)
        best = ((1 - self.alpha) * probabilities - self.alpha * likeness).argmax(-1, keepdim=True)
        return candidates.gather(1, best)[:, 0]
