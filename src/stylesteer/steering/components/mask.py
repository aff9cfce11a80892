"""Switch off a style's neurons (Lai et al. 2024)."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BeforeValidator, PositiveInt, SerializeAsAny, model_validator

from stylesteer.base.arrays import Neurons
from stylesteer.base.errors import UserError
from stylesteer.base.registry import register
from stylesteer.engine.interventions import Mask
from stylesteer.models.families import Shape
from stylesteer.steering.component import Component, StylePair
from stylesteer.steering.ranking import RANKINGS, Ranking
from stylesteer.steering.statistics import Statistics

# k without a validation set to tune on. It is capped at a tenth of the model's neurons.
_UNTUNED_K = 2000


@register("mask")
class Deactivation(Component):
    provides = "mask"
    needs = (Statistics,)

    ranking: Annotated[SerializeAsAny[Ranking], BeforeValidator(RANKINGS.parse)]
    side: Literal["source", "target", "both"] = "source"  # whose neurons are switched off
    remove_overlap: bool = True
    k: PositiveInt | None = None

    @model_validator(mode="after")
    def _check_k(self) -> Self:
        if self.k and not self.ranking.takes_k:
            raise ValueError(
                f"k: {self.ranking.name} decides by itself how many neurons to pick; remove k"
            )
        return self

    def check(self, shape: Shape) -> None:
        if self.k and self.k > shape.neurons:
            raise UserError(
                f"k = {self.k} is more than the {shape.neurons} neurons of the model "
                f"({shape.layers} layers x {shape.ffn_width}). Use {shape.neurons} at most."
            )

    @property
    def tuned_as(self) -> Ranking | None:
        return None if self.k else self.ranking.tuned_as

    def prepare(self, pair: StylePair) -> Mask:
        source, target = pair.source.learnt(Statistics), pair.target.learnt(Statistics)
        return self.build(source, target, self._k(pair), pair.seed)

    def columns(self, pair: StylePair) -> dict[str, int]:
        return {"k": self._k(pair), "mask_size": pair.prepared(self).size}

    def build(self, source: Statistics, target: Statistics, k: int, seed: int) -> Mask:
        """`k` counts only where the settings leave it to be tuned."""
        k = self.k or self.ranking.default_k or k
        first, second = (target, source) if self.side == "target" else (source, target)
        neurons = self._select(first, second, k)
        if self.side == "both":
            neurons = neurons | self._select(second, first, k)
        return Mask(self.ranking.finish(neurons, seed))

    def _k(self, pair: StylePair) -> int:
        if not self.tuned_as:
            return self.k or 0
        untuned = min(_UNTUNED_K, pair.source.learnt(Statistics).mean.size // 10)
        return pair.tuned_k.get(self.tuned_as.key, untuned)

    def _select(self, style: Statistics, other: Statistics, k: int) -> Neurons:
        own = np.asarray(self.ranking.select(style, other, k))
        if own.shape != style.mean.shape or own.dtype != bool:
            raise self.ranking.error(
                f"must give booleans of the shape {style.mean.shape}, as `top` does, not "
                f"{own.dtype} of the shape {own.shape}."
            )
        if self.ranking.overlaps and self.remove_overlap:
            return own & ~self.ranking.select(other, style, k)
        return own
