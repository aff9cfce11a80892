"""The selector picks among candidates. It rates their style and meaning, with none of the models
that later score them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Self

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.models.hub import split_revision
from stylesteer.rewriting import habits
from stylesteer.steering.artefact import Artefact, TrainingData

DEFAULT_ENCODER = "intfloat/e5-small-v2"
# An encoder that was trained on translations, such as LaBSE, hardly tells "du" from "Sie".
MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"
_PASSING = 0.05  # the share of a source style's examples that may pass for the target style


@dataclass(frozen=True)
class Selector(Artefact):
    """Logistic regressions on sentence embeddings, toward one style from each of the others."""

    name = "selector"
    sentences = "selector"
    uses_encoder = True

    weights: Floats  # [source styles, width + 1], with the bias last
    centres: Floats  # [source styles, width]: the mean embedding of the two styles
    usual: Floats  # the share of this style's examples that have each habit
    bars: Floats  # [source styles]: the probability from which a text passes for this style

    @classmethod
    def fit(cls, data: TrainingData) -> Sequence["Selector"]:
        embeddings = [data.models.embed(texts) for texts in data.texts]
        count, width = len(embeddings), embeddings[0].shape[1]
        weights = np.zeros((count, count, width + 1), np.float32)
        centres = np.zeros((count, count, width), np.float32)
        for first, second in combinations(range(count), 2):
            toward_second, centre = _regression(embeddings[first], embeddings[second])
            weights[second, first], weights[first, second] = toward_second, -toward_second
            centres[second, first] = centres[first, second] = centre
        fitted = map(cls, weights, centres, map(habits.shares, data.texts), np.zeros((count, 0)))
        return [each._with_bars(data.texts, embeddings) for each in fitted]

    def _with_bars(self, texts: Sequence[Sequence[str]], embeddings: Sequence[Floats]) -> Self:
        bars = []
        for source, own in enumerate(texts):
            may_pass = [not habits.foreign(text, self.usual) for text in own]
            bars += [np.quantile(self.style(source, embeddings[source]) * may_pass, 1 - _PASSING)]
        return replace(self, bars=np.array(bars, np.float32).clip(0.5))

    def passes(self, source: int, text: str, embedding: Floats) -> bool:
        """Whether a text already has this style."""
        styled = bool(self.style(source, embedding) >= self.bars[source])
        return styled and not habits.foreign(text, self.usual)

    def style(self, source: int, embeddings: Floats) -> Floats:
        """The probability of this style, as opposed to the one at the place `source`."""
        from scipy.special import expit

        weights = self.weights[source]
        return expit((embeddings - self.centres[source]) @ weights[:-1] + weights[-1])

    def without_style(self, source: int, embedding: Floats) -> Floats:
        """What is left of a text once its place between the two styles is taken out."""
        axis = self.weights[source, :-1] / (np.linalg.norm(self.weights[source, :-1]) or 1)
        rest = embedding - (embedding - self.centres[source]) @ axis * axis
        return rest / np.linalg.norm(rest)

    def meaning(self, source: int, before: Floats, after: Floats) -> Floats:
        """The cosine, rescaled so that two unrelated sentences of the corpus get about 0."""
        chance = float(self.centres[source] @ self.centres[source])
        return ((after @ before - chance) / max(1 - chance, 1e-6)).clip(0, 1)


def _regression(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    from sklearn.linear_model import LogisticRegression

    both = np.concatenate([first, second])
    centre = both.mean(0)
    # Encoders differ in how widely they spread texts, and the penalty should not.
    spread = np.linalg.norm(both - centre, axis=1).mean() or 1
    model = LogisticRegression(C=3, class_weight="balanced", max_iter=1000)
    model.fit((both - centre) / spread, [0] * len(first) + [1] * len(second))
    return np.append(model.coef_[0] / spread, model.intercept_), centre


def check_chooser(key: str, model: str, scorers: Iterable[str], where: str) -> None:
    """A model that picks outputs must not also score them."""
    chooser, *others = (Path(split_revision(each)[0]).resolve() for each in (model, *scorers))
    if model and chooser in others:
        raise UserError(
            f"{where}: {key}: {model} also scores the outputs, so choosing with it would "
            "flatter them. Name another model."
        )
