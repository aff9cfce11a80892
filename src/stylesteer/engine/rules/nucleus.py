"""Nucleus sampling (Holtzman et al. 2020), with randomness that belongs to each row."""

from typing import TYPE_CHECKING

from pydantic import Field

from stylesteer.base.registry import register
from stylesteer.base.settings import Share
from stylesteer.engine.rule import DecodingRule, Needs

if TYPE_CHECKING:
    from torch import Tensor

    from stylesteer.engine.step import Step
    from stylesteer.models.language_model import LanguageModel


# Sorting a whole vocabulary is slow, and the nucleus is usually far smaller.
_FIRST_LOOK = 512


@register("nucleus")
class Nucleus(DecodingRule):
    samples = True

    p: Share = 0.95
    temperature: float = Field(default=1.0, gt=0)

    def needs(self, model: "LanguageModel") -> Needs:
        return Needs(drafts=True)

    def choose(self, step: "Step") -> "Tensor":
        import torch

        probabilities = step.penalise(step.logits()).div_(self.temperature).softmax(-1)
        keys = torch.tensor([[row.request.seed, len(row.tokens)] for row in step.rows])
        keys = keys.to(probabilities.device)
        tokens, reached = self._draw(probabilities, keys, _FIRST_LOOK)
        if not reached.all():
            rest = ~reached
            tokens[rest] = self._draw(probabilities[rest], keys[rest], probabilities.shape[1])[0]
        return tokens

    def _draw(
        self, probabilities: "Tensor", keys: "Tensor", look: int
    ) -> tuple["Tensor", "Tensor"]:
        """A token for each row, and whether its nucleus lay within the `look` most probable."""
        top, tokens = probabilities.topk(min(look, probabilities.shape[1]))
        mass = top.cumsum(-1)
        # An exponential race: rounding can swap two near-tied leaders, but unlike a search of
        # the cumulative sum it cannot shift every later token's interval.
        times = -uniform(keys, tokens).log()
        winner = (top / times).masked_fill_(mass - top >= self.p, -1).argmax(-1, keepdim=True)
        return tokens.gather(1, winner)[:, 0], mass[:, -1] >= self.p


def uniform(keys: "Tensor", tokens: "Tensor") -> "Tensor":
    """In (0, 1): a hash of each row's (seed, step) and each token, so the same in any batch."""
    row = _mix(_mix(keys[:, :1]) + keys[:, 1:])
    return ((_mix(row + tokens) & (2**23 - 1)) + 0.5) / 2**23


def _mix(value: "Tensor") -> "Tensor":
    """SplitMix64's output function, on signed integers that wrap."""

    def fold(x: "Tensor", bits: int) -> "Tensor":
        return x ^ ((x >> bits) & ((1 << (64 - bits)) - 1))

    value = fold(value + (0x9E3779B97F4A7C15 - 2**64), 30) * (0xBF58476D1CE4E5B9 - 2**64)
    return fold(fold(value, 27) * (0x94D049BB133111EB - 2**64), 31)
