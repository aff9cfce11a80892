"""Layer contrast (DoLa, Chuang et al. 2024): favour what the last layers add."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import field_validator

from stylesteer.base.errors import UserError
from stylesteer.base.registry import register
from stylesteer.base.settings import Share
from stylesteer.engine.interventions import Mask
from stylesteer.engine.rule import DecodingRule, Needs
from stylesteer.models.families import Shape

if TYPE_CHECKING:
    from torch import Tensor

    from stylesteer.engine.step import Step
    from stylesteer.models.language_model import LanguageModel


# Layer 0 is the embedding output, and layer L the last.
Layers = Literal["style", "low", "high", "masked"] | tuple[int, ...]


@register("dola")
class LayerContrast(DecodingRule):
    takes_datastore = False  # The earlier layers have no keys to be mixed with.

    layers: Layers = "style"
    alpha: Share = 0.1
    final_norm: bool = False
    true_jsd: bool = False

    @field_validator("layers", mode="before")
    @classmethod
    def _check_layers(cls, given: Any) -> Any:
        numbers = isinstance(given, list | tuple) and all(str(each).isdecimal() for each in given)
        if not numbers and given not in ("style", "low", "high", "masked"):
            raise ValueError(f"give style, low, high, masked or a list of layers, not {given!r}")
        return given

    def check(self, shape: Shape) -> None:
        candidate_layers(self.layers, shape.layers, tied=False)

    def needs(self, model: "LanguageModel") -> Needs:
        # Hidden state j is the input of block j.
        layers = candidate_layers(self.layers, model.shape.layers, model.tied)
        return Needs(taps=[model.blocks[layer] for layer in layers])

    def choose(self, step: "Step") -> "Tensor":
        import torch

        model = step.model
        early = step.tapped
        if self.layers == "masked":
            own = [most_masked(row.request.mask, model.shape.layers) for row in step.rows]
            early = early.take_along_dim(torch.tensor(own, device=early.device)[..., None], 1)
        early = model.normed(early) if self.final_norm else early
        logits = step.head(torch.cat([step.final[:, None], early], 1))  # [rows, 1 + layers, V]
        scores = []
        # On a CPU, a row at a time keeps these vocabulary-wide passes inside its cache.
        for part in logits.split(1 if logits.is_cpu else 256):
            final = model.cap(part[:, :1]).log_softmax(-1)
            layers = (model.cap if self.final_norm else model.scaled)(part[:, 1:]).log_softmax(-1)
            furthest = divergence(final, layers, self.true_jsd).argmax(-1)
            chosen = layers[torch.arange(len(part), device=part.device), furthest]
            scores.append(contrast(final[:, 0], chosen, self.alpha))
        return step.penalise(torch.cat(scores)).argmax(-1)


def candidate_layers(layers: Layers, depth: int, tied: bool) -> list[int]:
    if layers == "masked":
        return list(range(depth))  # Each row then takes its own.
    if layers == "style":
        return list(range(max(0, depth - 4), depth))
    if layers == "high":
        return list(range(depth // 2 if depth <= 40 else depth - 20, depth, 2))
    if layers == "low":
        # With tied embeddings, the head on layer 0 would only echo the input token.
        start = min(2, depth - 1) if tied else 0
        return list(range(start, depth // 2 if depth <= 40 else 20, 2)) or [start]
    if not layers or not all(0 <= layer < depth for layer in layers):
        raise UserError(
            f"layers={list(layers)} does not suit this model: give one or more layers from 0 to "
            f"{depth - 1}, or style, low, high or masked."
        )
    return sorted(set(layers))


@lru_cache(maxsize=256)
def most_masked(mask: Mask | None, depth: int) -> tuple[int, ...]:
    """Layer 0 and the outputs of the five blocks with the most masked neurons, as the driver of Lai
    et al. has them: of tied blocks only the first counts, and the last block's output is no
    candidate. Repeats of 0 make up the number."""
    counts = mask.neurons.sum(1).tolist() if mask else [0] * depth
    layers = {counts.index(count) + 1 for count in sorted(counts)[-5:]} - {depth}
    return (*[0] * (6 - len(layers)), *sorted(layers))


def divergence(log_p: "Tensor", log_q: "Tensor", true_jsd: bool) -> "Tensor":
    """How far apart distributions are, along the last axis.

    The published DoLa code reverses both KL terms of the Jensen-Shannon divergence and averages
    over the vocabulary: (KL(M || P) + KL(M || Q)) / 2V, with M = (P + Q) / 2.
    """
    # exp is ten times slower where it underflows, as it mostly does on a layer with no norm.
    p, q = log_p.clamp_min(-80).exp_(), log_q.clamp_min(-80).exp_()
    middle = (p + q).mul_(0.5)
    log_middle = middle.log()
    if true_jsd:
        return (p * (log_p - log_middle) + q * (log_q - log_middle)).sum(-1) / 2
    return log_middle.sub_(log_q, alpha=0.5).sub_(log_p, alpha=0.5).mul_(middle).mean(-1)


def contrast(log_p: "Tensor", log_q: "Tensor", alpha: float) -> "Tensor":
    """ln P - ln Q on the tokens with P >= alpha max P (Eq. 4 and 5 of Lai et al.)."""
    implausible = log_p < log_p.amax(-1, keepdim=True) + math.log(alpha)
    return (log_p - log_q).masked_fill_(implausible, -math.inf)
