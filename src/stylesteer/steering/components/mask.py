"""Switch off a style's neurons (Lai et al. 2024), or scale them."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, PositiveInt, SerializeAsAny, model_serializer, model_validator

from stylesteer.base.arrays import Floats, Neurons
from stylesteer.base.errors import UserError
from stylesteer.base.registry import register
from stylesteer.base.settings import Name
from stylesteer.engine.interventions import Mask
from stylesteer.models.families import Shape
from stylesteer.steering.artefact import Artefact
from stylesteer.steering.component import Component, Style, StylePair
from stylesteer.steering.ranking import RANKINGS, Ranking, Scale, Sweep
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
    scale: Scale | None = None  # With none it is tuned with k on a grid, and 0 without a grid.
    grid: Name | None = None  # to tune on, in place of the ranking's own
    shuffle: bool = False  # a control: each layer's gains go to neurons that are drawn at random

    @model_validator(mode="after")
    def _check_k(self) -> Self:
        if self.k and not self.ranking.takes_k:
            raise ValueError(
                f"k: {self.ranking.name} decides by itself how many neurons to pick; remove k"
            )
        if self.grid and not self.sweep:
            raise ValueError("grid: this mask's k is fixed, so nothing is tuned; remove grid")
        return self

    @model_serializer(mode="wrap")
    def _dump(self, dump: Callable[[Any], Any]) -> Any:
        """Jobs run again when this changes, so it has these keys only where they are used."""
        optional, found = ("scale", "grid", "shuffle"), dump(self)
        unused = {key for key in optional if getattr(self, key) is None or found.get(key) is False}
        return {key: value for key, value in found.items() if key not in unused}

    def check(self, shape: Shape) -> None:
        if self.k and self.k > shape.neurons:
            raise UserError(
                f"k = {self.k} is more than the {shape.neurons} neurons of the model "
                f"({shape.layers} layers x {shape.ffn_width}). Use {shape.neurons} at most."
            )

    @property
    def samples(self) -> bool:  # type: ignore[override]
        return self.shuffle

    @property
    def artefacts(self) -> tuple[type[Artefact], ...]:
        return (*self.needs, *self.ranking.needs)

    @property
    def sweep(self) -> Sweep | None:
        if self.k or not (ranking := self.ranking.tuned_as):
            return None
        grid = self.grid or (ranking.name if ranking.grid else None)
        return Sweep(ranking, grid, self.scale if grid else self.scale or None)

    def prepare(self, pair: StylePair) -> Mask:
        source, target = self._learnt(pair.source), self._learnt(pair.target)
        shape = pair.source.learnt(Statistics).mean.shape
        return self._mask(source, target, *self._dose(pair), pair.seed, shape)

    def columns(self, pair: StylePair) -> dict[str, float]:
        k, scale = self._dose(pair)
        return {"k": k, "scale": scale, "mask_size": pair.prepared(self).size}

    def build(self, source: Statistics, target: Statistics, k: int, seed: int) -> Mask:
        """For a ranking of statistics. `k` counts only where the settings leave it to be tuned."""
        return self._mask(source, target, k, self.scale or 0, seed, source.mean.shape)

    def _learnt(self, style: Style) -> Any:
        found = tuple(map(style.learnt, self.ranking.needs))
        return found[0] if len(found) == 1 else found

    def _dose(self, pair: StylePair) -> tuple[int, float]:
        """k and the scale: as given, or else as tuned, or else from the middle of the grid."""
        sweep = self.sweep
        owner = RANKINGS.get(sweep.grid or "", self.ranking) if sweep else self.ranking
        k, scale = owner.grid.middle if owner.grid else (_UNTUNED_K, 0.0)
        if sweep:
            k = min(k, pair.source.learnt(Statistics).mean.size // 10)
            # A pack's user may give a scale that its run did not tune for.
            for key in (sweep._replace(scale=None).key, sweep.key):
                k, scale = pair.tuned_k.get(key, k), pair.tuned_scale.get(key, scale)
        return k if sweep else self.k or 0, scale if self.scale is None else self.scale

    def _mask(
        self, source: Any, target: Any, k: int, scale: float, seed: int, shape: tuple[int, ...]
    ) -> Mask:
        k = self.k or self.ranking.default_k or k
        first, second = (target, source) if self.side == "target" else (source, target)
        neurons = self._select(first, second, k, shape)
        scales = self._scales(first, second, scale, shape)
        if self.side == "both":
            scales = np.where(neurons, scales, self._scales(second, first, scale, shape))
            neurons = neurons | self._select(second, first, k, shape)
        mask = Mask(self.ranking.finish(neurons, seed), scales)
        if not self.shuffle:
            return mask
        gains = np.random.default_rng(seed).permuted(mask.gains, axis=1)
        return Mask(gains != 1, gains)

    def _select(self, style: Any, other: Any, k: int, shape: tuple[int, ...]) -> Neurons:
        own = np.asarray(self.ranking.select(style, other, k))
        if own.shape != shape or own.dtype != bool:
            raise self.ranking.error(
                f"must give booleans of the shape {shape}, as `top` does, not "
                f"{own.dtype} of the shape {own.shape}."
            )
        if self.ranking.overlaps and self.remove_overlap:
            return own & ~self.ranking.select(other, style, k)
        return own

    def _scales(self, style: Any, other: Any, scale: float, shape: tuple[int, ...]) -> Floats:
        found = np.asarray(self.ranking.scales(style, other, scale))
        if found.shape not in ((), shape) or found.dtype.kind not in "fiu":
            raise self.ranking.error(f"must scale by a number, or numbers of the shape {shape}.")
        if not (largest := np.abs(found).max()) <= np.finfo(np.float32).max:
            raise self.ranking.error(f"cannot scale by {largest:g}. Use a smaller, finite number.")
        return found
