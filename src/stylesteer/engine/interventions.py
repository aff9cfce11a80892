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
    """Neurons whose activations are multiplied by `scale`; 0 switches them off.

    Masks with the same gains are equal, whatever made them. A neuron whose scale is 1 is left as
    it was, and so is dropped from `neurons`.
    """

    neurons: Neurons = field(compare=False, repr=False)
    # One number for all, or an array of the shape of `neurons`.
    scale: float | Floats = field(default=0.0, compare=False, repr=False)
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        if self.neurons.dtype != bool:
            raise TypeError(f"a mask needs booleans, not {self.neurons.dtype}")
        scale = _checked_scale(self.scale, self.neurons.shape)
        object.__setattr__(self, "scale", scale if scale.ndim else float(scale))
        object.__setattr__(self, "neurons", self.neurons & (scale != 1))
        digest = hashlib.sha256(np.flatnonzero(self.neurons).astype("<i8").tobytes())
        if scale.any() and (gains := self.gains[self.neurons]).any():
            # Adding 0 turns -0 into 0.
            digest.update(b"gains" + (gains + 0).astype("<f4").tobytes())
        object.__setattr__(self, "digest", digest.hexdigest())

    @property
    def gains(self) -> Floats:
        """What multiplies each neuron, [layers, FFN width] in float32: 1 outside the mask."""
        return np.where(self.neurons, np.asarray(self.scale, np.float32), np.float32(1))

    @property
    def size(self) -> int:
        return int(self.neurons.sum())


def _checked_scale(given: float | Floats, shape: tuple[int, ...]) -> Floats:
    scale = np.asarray(given)
    if scale.dtype.kind not in "fiu":
        kind = scale.dtype if scale.ndim else repr(given)
        raise TypeError(f"a mask's scale needs numbers, not {kind}")
    if scale.shape not in ((), shape):
        raise ValueError(
            f"a mask's scale is one number or an array of the shape {shape}, not {scale.shape}"
        )
    if not (np.abs(scale) <= np.finfo(np.float32).max).all():
        raise ValueError("a mask's scale needs finite numbers, not NaN or infinity")
    return scale.astype(np.float32)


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
