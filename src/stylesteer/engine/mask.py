"""A set of neurons to switch off."""

import hashlib
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Mask:
    """Masks of the same neurons are equal, whichever selector made them."""

    neurons: NDArray[np.bool_] = field(compare=False, repr=False)  # [layers, FFN width]
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        digest = hashlib.sha256(np.flatnonzero(self.neurons).astype("<i8").tobytes()).hexdigest()
        object.__setattr__(self, "digest", digest)

    @property
    def size(self) -> int:
        return int(self.neurons.sum())
