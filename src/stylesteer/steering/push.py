"""Move a model's activations toward a style, instead of switching neurons off."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.steering.selectors import top
from stylesteer.steering.statistics import Statistics


@dataclass(frozen=True)
class Push:
    """Added wherever a new token is predicted: at a prompt's last token, and from then on."""

    site: Literal["stream", "ffn"]  # as in `Statistics`
    values: Floats = field(compare=False, repr=False)  # [layers, width]
    # It ends once the output has this many tokens that its sentence lacks. A push that is strong
    # enough to stop a model copying would otherwise go on to loops and chatter.
    budget: int | None = None
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", hashlib.sha256(self.values.tobytes()).hexdigest())


def vector(
    source: Statistics, target: Statistics, depth: float, strength: float, budget: int | None = None
) -> Push:
    """The difference of the means at one layer, as long as `strength` times a token's usual
    distance from its mean. So one strength suits styles that are near and styles that are far."""
    values = np.zeros_like(source.stream[0])
    layer = min(int(depth * len(values)), len(values) - 1)
    difference = target.stream[0, layer] - source.stream[0, layer]
    spread = np.sqrt((source.stream[1, layer] + target.stream[1, layer]).sum() / 2)
    values[layer] = strength * spread * difference / (np.linalg.norm(difference) or 1)
    return Push("stream", values, budget)


def shift(
    source: Statistics, target: Statistics, k: int, strength: float, budget: int | None = None
) -> Push:
    """The difference of the means, on the k neurons where it is largest once standardised."""
    difference = target.ffn[0] - source.ffn[0]
    standardised = np.abs(difference) / np.sqrt(source.ffn[1] + target.ffn[1] + 1e-12)
    return Push("ffn", strength * difference * top(standardised, k), budget)
