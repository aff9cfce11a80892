"""A judge tells how probable a style is for a text. It is stored as JSON, with `trained` or with
`classifier` and `labels`, and with the `ceilings` of perplexity that real text sets for each style.
"""

import math
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot
from stylesteer.scores.ngrams import TrainedJudge, train_judge

Texts = Mapping[str, Sequence[str]]  # by style
_CALIBRATION = 200


class PretrainedJudge:
    def __init__(self, snapshot: Snapshot, labels: Mapping[str, str]) -> None:
        """`labels` maps each style to its name in the classifier's `id2label`."""
        from stylesteer.models.classifier import SequenceClassifier

        self._classifier = SequenceClassifier(snapshot)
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


Judge = TrainedJudge | PretrainedJudge


def trained(examples: Texts, cased: bool, hashed: bool = False) -> Header:
    judge = train_judge(examples, cased, hashed)
    return {"trained": asdict(judge), "trained_on": sum(map(len, examples.values()))}


def ceilings(real: Texts, perplexities: Callable[[Sequence[str]], Floats]) -> Header:
    found = {style: ceiling(perplexities(texts[:_CALIBRATION])) for style, texts in real.items()}
    return {"ceilings": found}


def ceiling(perplexities: Iterable[float]) -> float:
    """Three standard deviations above real text of the style, on a log scale."""
    logs = [math.log(value) for value in perplexities if math.isfinite(value)]
    return math.exp(statistics.fmean(logs) + 3 * statistics.pstdev(logs))


def open_judge(stored: Header, snapshot: Callable[[str], Snapshot]) -> Judge:
    if "classifier" in stored:
        return PretrainedJudge(snapshot(stored["classifier"]["name"]), stored["labels"])
    return TrainedJudge(**stored["trained"])


def without_weights(judges: Mapping[str, Header]) -> dict[str, Header]:
    """They are large, and their vocabulary is the corpus's words."""
    return {
        name: {key: value for key, value in judge.items() if key != "trained"}
        for name, judge in judges.items()
    }
