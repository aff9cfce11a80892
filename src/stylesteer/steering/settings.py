"""Masks and pushes as config describes them, and what they come to."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from stylesteer.base.settings import Settings

if TYPE_CHECKING:
    from stylesteer.engine.mask import Mask
    from stylesteer.steering.push import Push
    from stylesteer.steering.selectors import Neurons
    from stylesteer.steering.statistics import Statistics

MaskSelector = Literal["sneuron", "frequency-difference", "ape", "avf", "pnma", "random"]
_PNMA_NEURONS = 1000


class MaskSettings(Settings):
    selector: MaskSelector
    # Whose neurons are switched off.
    side: Literal["source", "target", "both"] = "source"
    # For sneuron and random: leave out neurons that are in both styles' top k.
    remove_overlap: bool = True
    # Chosen on validation when absent, but for pnma.
    k: PositiveInt | None = None

    @model_validator(mode="after")
    def _check_k(self) -> Self:
        if self.k and self.selector in ("ape", "avf"):
            raise ValueError(f"k: {self.selector} sets its own size; remove k")
        return self

    @property
    def tuned_as(self) -> MaskSelector | None:
        """The selector whose sweep decides k, if one does."""
        if self.k or self.selector in ("ape", "avf", "pnma"):
            return None
        return "sneuron" if self.selector == "random" else self.selector

    def build(self, source: "Statistics", target: "Statistics", k: int, seed: int) -> "Mask":
        """`k` counts only where the settings leave it to be tuned."""
        from stylesteer.engine.mask import Mask
        from stylesteer.steering.selectors import random_like

        first, second = (target, source) if self.side == "target" else (source, target)
        neurons = self._select(first, second, self.k or k)
        if self.side == "both":
            neurons = neurons | self._select(second, first, self.k or k)
        return Mask(random_like(neurons, seed) if self.selector == "random" else neurons)

    def _select(self, style: "Statistics", other: "Statistics", k: int) -> "Neurons":
        from stylesteer.steering import selectors

        match self.selector:
            case "ape":
                return selectors.ape(style, other)
            case "avf":
                return selectors.avf(style) & ~selectors.avf(other)
            case "pnma":
                return selectors.pnma(style, self.k or _PNMA_NEURONS)
            case "frequency-difference":
                return selectors.frequency_difference(style, other, k)
            case "sneuron" | "random":
                own = selectors.most_active(style, k)
                return own & ~selectors.most_active(other, k) if self.remove_overlap else own


class VectorSettings(Settings):
    strength: float = Field(default=0.4, ge=-10, le=10)
    depth: float = Field(default=0.8, ge=0, le=1)  # of its layer, as a share of all
    budget: PositiveInt | None = 4

    def build(self, source: "Statistics", target: "Statistics") -> "Push":
        from stylesteer.steering.push import vector

        return vector(source, target, self.depth, self.strength, self.budget)


class ShiftSettings(Settings):
    strength: float = Field(default=2, ge=-100, le=100)
    share: float = Field(default=0.025, gt=0, le=1)  # of all neurons
    budget: PositiveInt | None = 3

    def build(self, source: "Statistics", target: "Statistics") -> "Push":
        from stylesteer.steering.push import shift

        return shift(
            source, target, round(self.share * source.mean.size), self.strength, self.budget
        )
