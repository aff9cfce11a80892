"""What may be done to the model for one request."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np

from stylesteer.base.arrays import Floats, Neurons

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class Mask:
    """Neurons to switch off. Masks of the same neurons are equal, whatever made them."""

    neurons: Neurons = field(compare=False, repr=False)
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        if self.neurons.dtype != bool:
            raise TypeError(f"a mask needs booleans, not {self.neurons.dtype}")
        digest = hashlib.sha256(np.flatnonzero(self.neurons).astype("<i8").tobytes()).hexdigest()
        object.__setattr__(self, "digest", digest)

    @property
    def size(self) -> int:
        return int(self.neurons.sum())


@dataclass(frozen=True)
class SteeringVector:
    """Added wherever a new token is predicted: at a prompt's last token, and from then on."""

    # The input of each block, or the input of its FFN's output matrix.
    site: Literal["stream", "ffn"]
    values: Floats = field(compare=False, repr=False)  # [layers, width]
    # It ends once the output has this many tokens that its sentence lacks. A vector that is strong
    # enough to stop a model copying would otherwise go on to loops and chatter.
    budget: int | None = None
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        if self.site not in ("stream", "ffn"):
            raise ValueError(f"site is 'stream' or 'ffn', not {self.site!r}")
        object.__setattr__(self, "digest", hashlib.sha256(self.values.tobytes()).hexdigest())


@dataclass(frozen=True)
class Lora:
    """A low-rank adapter (Hu et al. 2022): linear layers gain `strength` times B A x."""

    # A and B, by the layer's name in the network.
    matrices: Mapping[str, tuple[Floats, Floats]] = field(compare=False, repr=False)
    strength: float = 1
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        digest = hashlib.sha256(repr((self.strength, sorted(self.matrices))).encode())
        for _, (first, second) in sorted(self.matrices.items()):
            digest.update(first.tobytes() + second.tobytes())
        object.__setattr__(self, "digest", digest.hexdigest())


class Mixture(Protocol):
    """Changes the model's distribution of the next token, as a datastore does."""

    @property
    def digest(self) -> str: ...

    def mix(self, logits: "Tensor", keys: "Tensor", texts: Sequence[Sequence[int]]) -> "Tensor":
        """New logits, [rows, vocabulary]. `texts` are the rows' tokens so far."""
