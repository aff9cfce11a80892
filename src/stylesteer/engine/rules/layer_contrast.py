"""Layer contrast (DoLa, Chuang et al. 2024): favour what the last layers add."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from stylesteer.engine.layers import Layers, candidate_layers
from stylesteer.engine.rule import Needs, Step
from stylesteer.models.language_model import LanguageModel


@dataclass(frozen=True)
class LayerContrast:
    layers: Layers = "style"
    alpha: float = 0.1
    final_norm: bool = False
    true_jsd: bool = False

    def needs(self, model: LanguageModel) -> Needs:
        # Hidden state j is the input of block j.
        layers = candidate_layers(self.layers, model.shape.layers, model.tied)
        return Needs(taps=[model.blocks[layer] for layer in layers])

    def choose(self, step: Step) -> Tensor:
        model = step.model
        early = model.norm(step.tapped) if self.final_norm else step.tapped
        logits = step.head(torch.cat([step.final[:, None], early], 1))  # [rows, 1 + layers, V]
        scores = []
        # On a CPU, a row at a time keeps these vocabulary-wide passes inside its cache.
        for part in logits.split(1 if logits.is_cpu else 256):
            final = model.cap(part[:, :1]).log_softmax(-1)
            layers = (model.cap(part[:, 1:]) if self.final_norm else part[:, 1:]).log_softmax(-1)
            furthest = divergence(final, layers, self.true_jsd).argmax(-1)
            chosen = layers[torch.arange(len(part), device=part.device), furthest]
            scores.append(contrast(final[:, 0], chosen, self.alpha))
        return step.penalise(torch.cat(scores)).argmax(-1)


def divergence(log_p: Tensor, log_q: Tensor, true_jsd: bool) -> Tensor:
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


def contrast(log_p: Tensor, log_q: Tensor, alpha: float) -> Tensor:
    """ln P - ln Q on the tokens with P >= alpha max P (Eq. 4 and 5 of Lai et al.)."""
    implausible = log_p < log_p.amax(-1, keepdim=True) + math.log(alpha)
    return (log_p - log_q).masked_fill_(implausible, -math.inf)
