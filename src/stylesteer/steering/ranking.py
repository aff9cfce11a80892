"""A neuron ranking picks the neurons that belong to a style."""

from abc import abstractmethod
from statistics import median_high
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field, PositiveInt

from stylesteer.base.arrays import Floats, Neurons
from stylesteer.base.registry import Part, Registry
from stylesteer.base.settings import Settings, parse
from stylesteer.base.storage import digest
from stylesteer.steering.artefact import Artefact
from stylesteer.steering.statistics import Statistics

Scale = Annotated[float, Field(allow_inf_nan=False)]


class Grid(Settings):
    """A sweep tries every k with every scale."""

    k: list[PositiveInt] = Field(min_length=1)
    scale: list[Scale] = Field(default=[0.0], min_length=1)

    @property
    def middle(self) -> tuple[int, float]:
        """For a style model that has no validation sentences to tune on."""
        return median_high(self.k), median_high(self.scale)


class Ranking(Part):
    needs: ClassVar[tuple[type[Artefact], ...]] = (Statistics,)
    grid: ClassVar[Grid | None] = None  # With none, the sweep tries `tuning.k` at the scale 0.
    takes_k: ClassVar[bool] = True
    default_k: ClassVar[int | None] = None  # With none, k is tuned on validation.
    # Whether a mask's `remove_overlap` takes the other style's neurons out of its choice.
    overlaps: ClassVar[bool] = False

    @classmethod
    def check_declarations(cls) -> None:
        parse(tuple[type[Artefact], ...], cls.needs, f"{cls.__name__}.needs")
        cls.grid = parse(Grid | None, cls.grid, f"{cls.__name__}.grid")  # type: ignore[arg-type]

    @abstractmethod
    def select(self, style: Any, other: Any, k: int) -> Neurons:
        """The neurons of `style`, as opposed to those of `other`. Each is that style's artefact,
        or a tuple of them if the ranking needs several."""

    def scales(self, style: Any, other: Any, scale: float) -> float | Floats:
        """What multiplies the neurons that it selects: one number, or [layers, FFN width]."""
        return scale

    def finish(self, neurons: Neurons, seed: int) -> Neurons:
        """A last change to the whole mask."""
        return neurons

    @property
    def tuned_as(self) -> "Ranking | None":
        """The ranking whose sweep decides k, if one does."""
        return self if self.takes_k and not self.default_k else None

    @property
    def key(self) -> str:
        """The name of its sweep of k, which differs for other settings."""
        settings = self.model_dump(mode="json", exclude_defaults=True)
        return self.name if len(settings) == 1 else f"{self.name}.{digest(settings)[:8]}"


class Sweep(NamedTuple):
    """What decides a mask's k and scale. Masks that have the same one share its results."""

    ranking: Ranking
    grid: str | None = None  # a name; None for `tuning.k`
    scale: float | None = None  # the only one to try, if the mask has its own

    @property
    def key(self) -> str:
        """Its name in paths and in packs."""
        grid = [] if self.grid in (None, self.ranking.name) else [f"on-{self.grid}"]
        scale = [] if self.scale is None else [f"x{self.scale}"]
        return ".".join([self.ranking.key, *grid, *scale])


RANKINGS = Registry(Ranking, "neuron ranking", "stylesteer.steering.rankings")  # type: ignore[type-abstract]


def top(scores: Floats, k: int) -> Neurons:
    """The k highest-scoring neurons of the whole model. Ties go to the earlier neuron."""
    chosen = np.zeros(scores.size, bool)
    chosen[np.argsort(-scores, axis=None, kind="stable")[:k]] = True
    return chosen.reshape(scores.shape)
