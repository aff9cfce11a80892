"""The part of a trained judge that reads a pretrained encoder's hidden states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.models.hub import Snapshot
from stylesteer.scores.ngrams import plain

if TYPE_CHECKING:
    from stylesteer.models.encoder import Encoder

# Examples of each style. The encoder is slow, and with more the n-grams do well without it.
_MOST = 1500


@dataclass(frozen=True)
class Probe:
    """A logistic regression, toward the second style."""

    cased: bool
    weights: list[float]
    bias: float
    dtype: str = "float32"  # of the encoder

    def logits(self, encoder: Snapshot, texts: Sequence[str]) -> Floats:
        return (
            _features(encoder, texts, self.cased, self.dtype) @ np.array(self.weights) + self.bias
        )


def train_probe(
    encoder: Snapshot, examples: Mapping[str, Sequence[str]], cased: bool, dtype: str
) -> Probe:
    from sklearn.linear_model import LogisticRegression

    first, second = (texts[:_MOST] for texts in examples.values())
    features = _features(encoder, [*first, *second], cased, dtype)
    # A few dimensions of a transformer are far larger than the rest, and some are constant.
    centre, spread = features.mean(0), (features.std(0) + 1e-4) * np.sqrt(features.shape[1])
    model = LogisticRegression(class_weight="balanced", max_iter=1000)
    model.fit((features - centre) / spread, [0] * len(first) + [1] * len(second))
    weights = model.coef_[0] / spread
    return Probe(cased, weights.tolist(), float(model.intercept_[0] - centre @ weights), dtype)


def _features(encoder: Snapshot, texts: Sequence[str], cased: bool, dtype: str) -> Floats:
    return _open(encoder, dtype).layer_means([plain(text, cased) for text in texts]).astype(float)


@lru_cache(maxsize=1)
def _open(snapshot: Snapshot, dtype: str) -> "Encoder":
    from stylesteer.models.encoder import shared_encoder

    return shared_encoder(snapshot, dtype)
