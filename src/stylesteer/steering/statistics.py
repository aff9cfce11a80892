"""What a model's neurons do on text of one style."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from stylesteer.base.arrays import Floats


@dataclass(frozen=True)
class Statistics:
    """The first three are [layers, FFN width]."""

    mean: Floats  # activation, over tokens
    frequency: Floats  # the share of tokens on which it is above 0
    precision: Floats  # average precision at telling this style's sentences from the other's
    # [2, layers, width]: the mean and variance over tokens, of each block's input and of the input
    # of its FFN's output matrix.
    stream: Floats
    ffn: Floats

    def arrays(self, prefix: str) -> dict[str, Floats]:
        return {f"{prefix}/{each.name}": getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], prefix: str) -> "Statistics":
        return cls(*(arrays[f"{prefix}/{each.name}"] for each in fields(cls)))
