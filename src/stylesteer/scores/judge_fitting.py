"""Get each benchmark's judge ready, and measure it and the models of fluency on real text."""

from collections.abc import Mapping

import numpy as np

from stylesteer.base.language_names import ENGLISH
from stylesteer.base.settings import Settings
from stylesteer.base.storage import Header, StrPath, write_json
from stylesteer.base.style_names import opposite_by_name
from stylesteer.corpora.benchmark import Classifier
from stylesteer.corpora.stored import Splits
from stylesteer.models.environment import environment
from stylesteer.scores.judge import Judge, calibration, open_judge, trained
from stylesteer.scores.scorer import Scorer

_HELD_OUT = 1000


class JudgeSpec(Settings):
    styles: tuple[str, str]
    cased: bool
    classifier: Classifier | None
    encoder: str | None = None  # of a trained one
    opposite: bool | None = False  # None: as the names of the styles suggest
    dtype: str = "float32"
    language: str = ENGLISH


def write_judges(
    specs: Mapping[str, JudgeSpec], scorer: Scorer, splits: Splits, out: StrPath
) -> None:
    """`scorer` gets the judges too."""
    scorer.judges = fit_judges(specs, scorer, splits)
    perplexity = scorer.snapshot(scorer.perplexity).identity if scorer.perplexity else None
    header = {"data": splits.digests, "perplexity": perplexity}
    write_json(out, "judges", {**header, "made_with": environment(), "judges": scorer.judges})


def fit_judges(specs: Mapping[str, JudgeSpec], scorer: Scorer, splits: Splits) -> dict[str, Header]:
    return {name: _fit(name, spec, scorer, splits) for name, spec in specs.items()}


def _fit(name: str, spec: JudgeSpec, scorer: Scorer, splits: Splits) -> Header:
    def texts(*names: str) -> dict[str, list[str]]:
        return {
            s: [t for split in names for t in splits.texts(name, split, s)] for s in spec.styles
        }

    stored: Header
    if given := spec.classifier:
        stored = {"classifier": scorer.snapshot(given.model).identity, "labels": given.labels}
    else:
        encoder = scorer.snapshot(spec.encoder) if spec.encoder else None
        stored = trained(texts("judge"), texts("validation"), encoder, spec.cased, dtype=spec.dtype)
    stored["dtype"] = spec.dtype
    stored |= spec.model_dump(include={"language"}, exclude_defaults=True)
    stored["opposite"] = opposite_by_name(spec.styles) if spec.opposite is None else spec.opposite
    # Validation chose a probe's weight, and so cannot test it.
    unseen = ("test", "train") if spec.encoder else ("test", "validation", "train")
    # Train comes last, since a pretrained classifier may have learnt from it.
    stored |= _accuracy(open_judge(stored, scorer.snapshot), texts(*unseen))
    return stored | calibration(texts("train"), scorer)


def _accuracy(judge: Judge, texts: Mapping[str, list[str]]) -> Header:
    """On as many of each style."""
    count = min(_HELD_OUT, *map(len, texts.values()))
    hits = [judge.probability(each[:count], style) > 0.5 for style, each in texts.items()]
    return {"accuracy": 100 * float(np.mean(hits)), "held_out": 2 * count}
