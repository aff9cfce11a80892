"""Greedy decoding, sampling and layer contrast, by kernels in place of the rules' own code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stylesteer.engine.backends.cuda.kernels.choice import Scores, marks_of
from stylesteer.engine.backends.cuda.kernels.product import Product
from stylesteer.engine.backends.cuda.kernels.stream import add_norm
from stylesteer.engine.backends.cuda.kernels.table import GAINS
from stylesteer.engine.request import Prefix
from stylesteer.engine.rule import DecodingRule
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast, most_masked
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.engine.step import Penalty
from stylesteer.models.language_model import LanguageModel


def upload(array: NDArray[Any], device: torch.device) -> Tensor:
    """With no wait for the device. CUDA has read unpinned memory by the time that this returns."""
    return torch.from_numpy(np.ascontiguousarray(array)).to(device, non_blocking=True)


def logits_of(head: Product, hidden: Tensor) -> Tensor:
    return head(hidden.flatten(0, -2).contiguous()).unflatten(0, hidden.shape[:-1])


class Chooser:
    def __init__(self, model: LanguageModel, texts: Tensor, prefixes: Mapping[int, Prefix]) -> None:
        """`texts` and `prefixes` are the flight's own, which it keeps up to date."""
        self._model, self._texts, self._prefixes = model, texts, prefixes
        self._head = Product([model.head])
        self._penalised: dict[Penalty, Tensor] = {}

    def __call__(
        self, rule: DecodingRule, penalty: Penalty, table: Tensor, states: Tensor
    ) -> Tensor | None:
        # A subclass may choose in another way.
        if type(rule) is Greedy:
            return self._scores(states[:, :1], table, penalty).best()
        if type(rule) is Nucleus:
            return self._scores(states[:, :1], table, penalty).drawn(
                table, rule.temperature, rule.p
            )
        if type(rule) is LayerContrast:
            states = self._contrasted(rule, table, states)
            return self._scores(states, table, penalty).best(rule.alpha, rule.true_jsd)
        return None

    def _contrasted(self, rule: LayerContrast, table: Tensor, states: Tensor) -> Tensor:
        early, model = states[:, 1:], self._model
        if rule.layers == "masked":
            masks = (self._prefixes[slot].mask for slot in range(len(self._prefixes)))
            by_slot = np.array([most_masked(each, model.shape.layers) for each in masks])
            own = upload(by_slot, states.device).index_select(0, table[:, GAINS.value])
            early = early.gather(1, own[..., None].expand(-1, -1, early.shape[2]))
        if rule.final_norm:
            early = add_norm(model.norm, early.flatten(0, 1).contiguous())[1].view(early.shape)
        return torch.cat([states[:, :1], early], 1)

    def _scores(self, states: Tensor, table: Tensor, penalty: Penalty) -> Scores:
        logits, marks = logits_of(self._head, states), None
        if penalty.strength != 1:
            if penalty not in self._penalised:
                exempt = np.isin(np.arange(logits.shape[-1]), penalty.exempt_ids)
                self._penalised[penalty] = upload((~exempt).astype(np.int8), states.device)
            marks = marks_of(table, self._texts, self._penalised[penalty])
        return Scores(logits, float(self._model.logit_divisor), marks, float(penalty.strength))
