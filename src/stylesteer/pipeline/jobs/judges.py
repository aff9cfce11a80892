"""Get each benchmark's judge ready, and measure it and the perplexity model on real text."""

from collections.abc import Mapping

import numpy as np

from stylesteer.base.settings import Settings
from stylesteer.base.storage import Header, Inputs, StrPath, write_json
from stylesteer.corpora.benchmark import Classifier
from stylesteer.corpora.stored import Splits
from stylesteer.models import language_model  # noqa: F401 (its import is part of start-up)
from stylesteer.models.snapshots import read_snapshots
from stylesteer.scores.judge import Judge, ceilings, open_judge, trained
from stylesteer.scores.scorer import Scorer

_HELD_OUT = 1000


class JudgeSpec(Settings):
    styles: tuple[str, str]
    cased: bool
    classifier: Classifier | None


def write_judges(
    judges: Mapping[str, JudgeSpec], perplexity: str, inputs: Inputs, out: StrPath
) -> Scorer:
    splits = Splits(inputs["splits"])
    scorer = Scorer(read_snapshots(inputs["models"]).__getitem__, perplexity=perplexity)
    scorer.judges = fit_judges(judges, scorer, splits)
    made_with = {"data": splits.digests, "perplexity": scorer.snapshot(perplexity).identity}
    write_json(out, "judges", {**made_with, "judges": scorer.judges})
    return scorer


def fit_judges(specs: Mapping[str, JudgeSpec], scorer: Scorer, splits: Splits) -> dict[str, Header]:
    return {name: _fit(name, spec, scorer, splits) for name, spec in specs.items()}


def _fit(name: str, spec: JudgeSpec, scorer: Scorer, splits: Splits) -> Header:
    def texts(*names: str) -> dict[str, list[str]]:
        return {
            s: [t for split in names for t in splits.texts(name, split, s)] for s in spec.styles
        }

    if given := spec.classifier:
        stored = {"classifier": scorer.snapshot(given.model).identity, "labels": given.labels}
    else:
        stored = trained(texts("judge"), spec.cased)
    # Train comes last, since a pretrained classifier may have learnt from it.
    stored |= _accuracy(open_judge(stored, scorer.snapshot), texts("test", "validation", "train"))
    return stored | ceilings(texts("train"), scorer.perplexities)


def _accuracy(judge: Judge, texts: Mapping[str, list[str]]) -> Header:
    """On as many of each style."""
    count = min(_HELD_OUT, *map(len, texts.values()))
    hits = [judge.probability(each[:count], style) > 0.5 for style, each in texts.items()]
    return {"accuracy": 100 * float(np.mean(hits)), "held_out": 2 * count}
