"""A neuron ranking picks the neurons that belong to a style."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from stylesteer.base.arrays import Floats, Neurons
from stylesteer.base.registry import Part, Registry
from stylesteer.base.storage import digest
from stylesteer.steering.statistics import Statistics


class Ranking(Part):
    takes_k: ClassVar[bool] = True
    default_k: ClassVar[int | None] = None  # With none, k is tuned on validation.
    # Whether a mask's `remove_overlap` takes the other style's neurons out of its choice.
    overlaps: ClassVar[bool] = False

    @abstractmethod
    def select(self, style: Statistics, other: Statistics, k: int) -> Neurons:
        """The neurons of `style`, as opposed to those of `other`."""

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


RANKINGS = Registry(Ranking, "neuron ranking", "stylesteer.steering.rankings")  # type: ignore[type-abstract]


def top(scores: Floats, k: int) -> Neurons:
    """The k highest-scoring neurons of the whole model. Ties go to the earlier neuron."""
    chosen = np.zeros(scores.size, bool)
    chosen[np.argsort(-scores, axis=None, kind="stable")[:k]] = True
    return chosen.reshape(scores.shape)
