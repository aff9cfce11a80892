"""Rate candidates for style and meaning, with none of the models that later score them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from stylesteer.base.arrays import Floats
from stylesteer.models.encoder import Encoder
from stylesteer.models.hub import Snapshot

_REMEMBERED = 20_000


class Embedder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._encoder = Encoder(snapshot)
        # E5 models were trained with this before every text.
        self._prefix = "query: " * ("e5-" in snapshot.name.casefold())
        self._known: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Recent texts are remembered, so one large call makes the small ones after it free."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors = self._encoder.embed([self._prefix + text for text in new])
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[text] for text in texts])


@dataclass(frozen=True)
class Selector:
    """Logistic regression on sentence embeddings."""

    weights: Floats  # toward the second style, with the bias last
    centre: Floats  # the mean embedding

    @classmethod
    def train(cls, first: Floats, second: Floats) -> "Selector":
        both = np.concatenate([first, second])
        centre = both.mean(0)
        # Encoders differ in how widely they spread texts, and the penalty should not.
        spread = np.linalg.norm(both - centre, axis=1).mean() or 1
        model = LogisticRegression(C=3, class_weight="balanced", max_iter=1000)
        model.fit((both - centre) / spread, [0] * len(first) + [1] * len(second))
        weights = np.append(model.coef_[0] / spread, model.intercept_)
        return cls(weights.astype(np.float32), centre)

    def style(self, embeddings: Floats) -> Floats:
        """The probability of the second style."""
        return expit((embeddings - self.centre) @ self.weights[:-1] + self.weights[-1])

    def reversed(self) -> "Selector":
        return Selector(-self.weights, self.centre)

    def meaning(self, source: Floats, outputs: Floats) -> Floats:
        """The cosine, rescaled so that two unrelated sentences of the corpus get about 0."""
        chance = float(self.centre @ self.centre)
        return ((outputs @ source - chance) / max(1 - chance, 1e-6)).clip(0, 1)
