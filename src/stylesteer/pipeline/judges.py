"""Get each benchmark's judge ready, and measure it and the perplexity model on real text."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np

from stylesteer.base.storage import Header, StrPath, write_json
from stylesteer.corpora.stored import Splits
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.models.perplexity import perplexities
from stylesteer.pipeline.specs import JudgeSpec, JudgesSpec
from stylesteer.scores.classifier import PretrainedJudge
from stylesteer.scores.form import perplexity_ceiling
from stylesteer.scores.judge import TrainedJudge, train_judge
from stylesteer.scores.sentences import Judge, Standard

_HELD_OUT = 1000
_CALIBRATION = 200


def write_judges(
    spec: JudgesSpec, snapshots: Mapping[str, Snapshot], splits: Splits, out: StrPath
) -> None:
    made_with = {"data": splits.digests, "perplexity": snapshots[spec.perplexity].identity}
    write_json(out, "judges", {**made_with, "judges": prepare_judges(spec, snapshots, splits)})


def prepare_judges(
    spec: JudgesSpec, snapshots: Mapping[str, Snapshot], splits: Splits
) -> dict[str, Header]:
    language_model = load(snapshots[spec.perplexity], "float32")
    judges = {}
    for name, settings in spec.judges.items():
        stored = _describe(name, settings, snapshots, splits)
        stored |= _held_out_accuracy(open_judge(stored, snapshots), name, settings, splits)
        stored["ceilings"] = {
            style: perplexity_ceiling(
                perplexities(language_model, splits.texts(name, "train", style, _CALIBRATION))
            )
            for style in settings.styles
        }
        judges[name] = stored
    return judges


def open_judge(stored: Header, snapshots: Mapping[str, Snapshot]) -> Judge:
    if "classifier" in stored:
        return PretrainedJudge(snapshots[stored["classifier"]["name"]], stored["labels"])
    return TrainedJudge(**stored["trained"])


def open_standard(stored: Header, snapshots: Mapping[str, Snapshot]) -> Standard:
    return Standard(open_judge(stored, snapshots), stored["ceilings"])


def _describe(
    name: str, settings: JudgeSpec, snapshots: Mapping[str, Snapshot], splits: Splits
) -> Header:
    if classifier := settings.classifier:
        return {"classifier": snapshots[classifier.model].identity, "labels": classifier.labels}
    examples = {style: splits.texts(name, "judge", style) for style in settings.styles}
    judge = train_judge(examples, settings.cased)
    return {"trained": asdict(judge), "trained_on": sum(map(len, examples.values()))}


def _held_out_accuracy(judge: Judge, name: str, settings: JudgeSpec, splits: Splits) -> Header:
    """Balanced. Train comes last, since a pretrained classifier may have learnt from it."""
    texts = {
        style: [
            text
            for split in ("test", "validation", "train")
            for text in splits.texts(name, split, style, _HELD_OUT)
        ]
        for style in settings.styles
    }
    count = min(_HELD_OUT, *map(len, texts.values()))
    hits = [judge.probability(each[:count], style) > 0.5 for style, each in texts.items()]
    return {"accuracy": 100 * float(np.mean(hits)), "held_out": 2 * count}
