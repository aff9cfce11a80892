"""What a model's neurons do on text of one style."""

from collections.abc import Sequence
from dataclasses import dataclass

from stylesteer.base.arrays import Floats
from stylesteer.steering.artefact import Artefact, TrainingData


@dataclass(frozen=True)
class Statistics(Artefact):
    """The first three are [layers, FFN width]."""

    name = "statistics"

    mean: Floats  # activation, over tokens
    frequency: Floats  # the share of tokens on which it is above 0
    precision: Floats  # average precision at telling this style's sentences from the others'
    # [2, layers, width]: the mean and variance over tokens, of each block's input and of the input
    # of its FFN's output matrix.
    stream: Floats
    ffn: Floats

    @classmethod
    def fit(cls, data: TrainingData) -> Sequence["Statistics"]:
        from stylesteer.steering.collect import collect

        return [cls(**arrays) for arrays in collect(data.models.language, *data.texts)]
