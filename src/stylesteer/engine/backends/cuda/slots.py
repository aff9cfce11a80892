"""Places in a table that rows share."""

from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

import numpy as np

from stylesteer.engine.arrays import Ints

K = TypeVar("K", bound=Hashable)


class Slots(Generic[K]):
    """A slot keeps what it holds until it is needed for something else."""

    def __init__(self, count: int) -> None:
        self._count, self._slot_of = count, dict[K, int]()
        self.keys: dict[int, K] = {}

    def assign(self, keys: Sequence[K], busy: Ints) -> tuple[Ints, Ints]:
        """Each key's slot, and the first place in `keys` of each one that had none."""
        free = np.ones(self._count, bool)
        free[busy] = False
        free[[self._slot_of[key] for key in keys if key in self._slot_of]] = False
        spare, new = iter(np.flatnonzero(free)), []
        for place, key in enumerate(keys):
            if key not in self._slot_of:
                if (slot := int(next(spare))) in self.keys:
                    del self._slot_of[self.keys[slot]]
                self._slot_of[key], self.keys[slot] = slot, key
                new.append(place)
        return np.array([self._slot_of[key] for key in keys], np.int64), np.array(new, np.int64)
