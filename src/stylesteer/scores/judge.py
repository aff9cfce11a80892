"""A judge tells how probable a style is for a text.

It is stored as JSON, with `classifier` and `labels`, or with `trained` and perhaps `encoder`,
`probe` and `blend`. Beside them is what other scores need to know of the styles: the `ceilings` of
perplexity that real text sets, whether they are `opposite` opinions, and their `language` if that
is not English. Its `dtype` is that of the cross-encoders too, so that whoever has a run's judge
gets the run's scores.
"""

import math
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot
from stylesteer.scores.embeddings import Probe, train_probe
from stylesteer.scores.ngrams import TrainedJudge, sigmoid, train_judge

if TYPE_CHECKING:
    from stylesteer.scores.scoring_models import ScoringModels

Texts = Mapping[str, Sequence[str]]  # by style
_CALIBRATION, _DOUBTED = 200, 100  # sentences of each style
# The weights of the n-grams' logits and of the probe's, of which validation picks a pair.
_BLENDS = ((1, 0), (1, 0.5), (1, 1), (0.5, 1), (0.25, 1))


class PretrainedJudge:
    def __init__(
        self, snapshot: Snapshot, labels: Mapping[str, str], dtype: str = "float32"
    ) -> None:
        """`labels` maps each style to its name in the classifier's `id2label`."""
        from stylesteer.models.classifier import SequenceClassifier

        self._classifier = SequenceClassifier(snapshot, dtype)
        known = {name.casefold(): index for index, name in self._classifier.labels.items()}
        for style, label in labels.items():
            if label.casefold() not in known:
                raise UserError(
                    f"{snapshot.name} has no label '{label}' for the style '{style}'. Its labels "
                    f"are {', '.join(self._classifier.labels.values())}: put the right one in "
                    "the benchmark's classifier.labels."
                )
        self._index = {style: known[label.casefold()] for style, label in labels.items()}

    def probability(self, texts: Sequence[str], style: str) -> Floats:
        index = self._index[style]
        return self._classifier.scores(texts, lambda logits: logits.softmax(-1)[:, index])


@dataclass(frozen=True)
class BlendedJudge:
    ngrams: TrainedJudge
    encoder: Snapshot
    probe: Probe
    blend: Sequence[float]

    def logits(self, texts: Sequence[str]) -> Floats:
        """[2, texts]: those of the n-grams, and of the probe."""
        return np.stack([self.ngrams.logits(texts), self.probe.logits(self.encoder, texts)])

    def probability(self, texts: Sequence[str], style: str) -> Floats:
        sign = 1 if style == self.ngrams.styles[1] else -1
        return sigmoid(sign * np.array(self.blend) @ self.logits(texts))


Judge = TrainedJudge | BlendedJudge | PretrainedJudge


def trained(
    examples: Texts,
    validation: Texts,
    encoder: Snapshot | None,
    cased: bool,
    hashed: bool = False,
    dtype: str = "float32",
) -> Header:
    """It has a probe of the encoder only if that lowers its loss on validation."""
    ngrams = train_judge(examples, cased, hashed)
    stored = {"trained": asdict(ngrams), "trained_on": sum(map(len, examples.values()))}
    if not encoder or not all(validation.values()):
        return stored
    both = BlendedJudge(ngrams, encoder, train_probe(encoder, examples, cased, dtype), (1, 1))
    first, second = (both.logits(validation[style][:_CALIBRATION]) for style in examples)

    def loss(blend: Sequence[float]) -> float:
        wrong = np.dot(blend, first), -np.dot(blend, second)
        return sum(np.logaddexp(0, each).mean() for each in wrong)

    if not (blend := min(_BLENDS, key=loss))[1]:
        return stored
    return stored | {"encoder": encoder.identity, "probe": asdict(both.probe), "blend": [*blend]}


def calibration(real: Texts, scorer: "ScoringModels") -> Header:
    """What is usual for real text of each style, so that no style counts as bad English."""
    ceilings = {s: ceiling(scorer.perplexities(texts[:_CALIBRATION])) for s, texts in real.items()}
    if not scorer.fluency:
        return {"ceilings": ceilings}
    doubts = {s: float(scorer.doubts(texts[:_DOUBTED]).mean()) for s, texts in real.items()}
    return {"ceilings": ceilings, "doubts": doubts}


def ceiling(perplexities: Iterable[float]) -> float | None:
    """Three standard deviations above real text of the style, on a log scale. None without a
    model of perplexity."""
    logs = [math.log(value) for value in perplexities if math.isfinite(value)]
    return math.exp(statistics.fmean(logs) + 3 * statistics.pstdev(logs)) if logs else None


def open_judge(stored: Header, snapshot: Callable[[str], Snapshot]) -> Judge:
    if "classifier" in stored:
        classifier = snapshot(stored["classifier"]["name"])
        return PretrainedJudge(classifier, stored["labels"], stored.get("dtype", "float32"))
    ngrams = TrainedJudge(**stored["trained"])
    if "encoder" not in stored:
        return ngrams
    encoder = snapshot(stored["encoder"]["name"])
    return BlendedJudge(ngrams, encoder, Probe(**stored["probe"]), stored["blend"])


def without_weights(judges: Mapping[str, Header]) -> dict[str, Header]:
    """For headers. Weights are large, and their vocabulary would reveal the corpus's words."""
    return {
        name: {key: value for key, value in judge.items() if key not in ("trained", "probe")}
        for name, judge in judges.items()
    }
