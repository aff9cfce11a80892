"""Run every scorer on the trial outputs, check the judges, and write up what was found."""

import logging

import pandas as pd
from scipy.stats import binomtest

from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header, Inputs, read_frame, write_text
from stylesteer.corpora.stored import Splits
from stylesteer.models.encoder import Embedder
from stylesteer.models.language_model import load
from stylesteer.models.snapshots import read_snapshots
from stylesteer.pipeline.jobs.judges import JudgeSpec, fit_judges
from stylesteer.pipeline.jobs.preflight.knn import try_index, try_training
from stylesteer.pipeline.jobs.score import open_scorer, score_records
from stylesteer.report.formats import to_markdown
from stylesteer.report.preflight import summary
from stylesteer.scores.score import NamedScore

log = logging.getLogger(__name__)

_LEVEL = 0.01


def try_scorers(
    judges: dict[str, JudgeSpec],
    knn_judges: dict[str, JudgeSpec],
    scorers: dict[str, str],
    further: list[NamedScore],
    selector: str,
    backbones: list[str],
    offensive: list[str],
    left_out: list[str],
    inputs: Inputs,
    out: str,
) -> None:
    snapshots = read_snapshots(inputs["models"])
    scorer = open_scorer(scorers, inputs)
    scorer.judges = fit_judges(judges, scorer, Splits(inputs["splits"]))
    of_knn = fit_judges(knn_judges, scorer, Splits(inputs["corpora"]))
    every_judge = scorer.judges | {f"{name} (kNN-LM)": each for name, each in of_knn.items()}
    doubts = [doubt for name, each in every_judge.items() if (doubt := check_judge(name, each))]

    frames, trials = zip(*(read_frame(p, "trial outputs") for p in inputs["trials"]), strict=True)
    records = scorer.score(score_records(scorer, pd.concat(frames, ignore_index=True), []), further)
    Embedder(snapshots[selector])(records["output"].tolist())
    for name in backbones:
        load(snapshots[name])
    try_index()
    try_training()

    for model, flaws in records.query("method == 'prompt'").groupby("model")["flaw"]:
        if (flaws != "").mean() > 0.5:
            doubts.append(f"Most of {model}'s plain rewrites are not well-formed.")
    doubts += [f"{name} is left out for want of its corpus." for name in left_out]
    for doubt in doubts:
        log.warning("Warning: %s", doubt)
    table = summary(snapshots.values(), trials, every_judge, records, offensive, doubts)
    write_text(out, to_markdown(table))


def check_judge(name: str, judge: Header) -> str:
    """Refuse a classifier that is reliably wrong. Return a doubt about a judge that may guess."""
    count, accuracy = judge["held_out"], judge["accuracy"]
    right = round(accuracy * count / 100)
    found = f"is right on {accuracy:.0f}% of {count} real sentences"
    if "classifier" in judge and binomtest(right, count, alternative="less").pvalue < _LEVEL:
        raise UserError(
            f"The classifier of {name}, {judge['classifier']['name']}, {found}. Its labels look "
            f"swapped: check classifier.labels, which is {judge['labels']}."
        )
    sure = accuracy >= 60 and binomtest(right, count, alternative="greater").pvalue < _LEVEL
    return "" if sure else f"The judge of {name} {found}, which is little better than chance."
