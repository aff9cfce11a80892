"""Rate candidates for style and meaning, with none of the models that later score them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from stylesteer.models.hub import Snapshot
from stylesteer.scoring.similarity import Encoder
from stylesteer.steering.statistics import Floats


class Embedder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._encoder = Encoder(snapshot)
        # E5 models were trained with this before every text.
        self._prefix = "query: " * ("e5-" in snapshot.name.casefold())

    def __call__(self, texts: Sequence[str]) -> Floats:
        return self._encoder.embed([self._prefix + text for text in texts])


@dataclass(frozen=True)
class Selector:
    """Logistic regression on sentence embeddings."""

    weights: Floats  # toward the second style, with the bias last
    centre: Floats  # the mean embedding

    @classmethod
    def train(cls, embeddings: Mapping[str, Floats]) -> "Selector":
        first, second = embeddings.values()
        both = np.concatenate([first, second])
        centre = both.mean(0)
        # Encoders differ in how widely they spread texts, and the penalty should not.
        spread = np.linalg.norm(both - centre, axis=1).mean() or 1
        model = LogisticRegression(C=3, class_weight="balanced", max_iter=1000)
        model.fit((both - centre) / spread, [0] * len(first) + [1] * len(second))
        weights = np.append(model.coef_[0] / spread, model.intercept_)
        return cls(weights.astype(np.float32), centre)

    def style(self, embeddings: Floats, second: bool) -> Floats:
        """The probability of the first style, or of the second."""
        logits = (embeddings - self.centre) @ self.weights[:-1] + self.weights[-1]
        return expit(logits if second else -logits)

    def meaning(self, source: Floats, outputs: Floats) -> Floats:
        """The cosine, rescaled so that two unrelated sentences of the corpus get about 0."""
        chance = float(self.centre @ self.centre)
        return ((outputs @ source - chance) / max(1 - chance, 1e-6)).clip(0, 1)
