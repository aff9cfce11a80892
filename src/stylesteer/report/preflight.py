"""What preflight found, as a table."""

import logging
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
from scipy.stats import binomtest

from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot
from stylesteer.report.inputs import label
from stylesteer.report.inventory import judge_table
from stylesteer.report.table import Block, Table, block_of

log = logging.getLogger(__name__)

_LEVEL = 0.01


def summary(
    snapshots: Iterable[Snapshot],
    trials: Sequence[Header],
    judges: Mapping[str, Header],
    records: pd.DataFrame,
    offensive: Sequence[str],
    left_out: Sequence[str],
) -> Table:
    doubts = [doubt for name, each in judges.items() if (doubt := check_judge(name, each))]
    for model, flaws in records.query("method == 'prompt'").groupby("model")["flaw"]:
        if (flaws != "").mean() > 0.5:
            doubts.append(f"Most of {model}'s plain rewrites are not well-formed.")
    doubts += [f"{name} is left out for want of its corpus." for name in left_out]
    for doubt in doubts:
        log.warning("Warning: %s", doubt)
    blocks = [
        Block("Warnings", ["Warning"], [[doubt] for doubt in doubts or ["None."]]),
        block_of(pd.DataFrame(each.identity for each in snapshots), "Models that loaded", 2),
        block_of(pd.DataFrame(trials).drop(columns="revision"), "The trial outputs", 3),
        block_of(judge_table(judges), "Judges, on real sentences", 2),
    ]
    columns = ["Model", "Method", "Input", "Output", "Flaw"]
    for direction, rows in records.groupby(["benchmark", "source", "target"], sort=False):
        cells = rows[[each.lower() for each in columns]].to_numpy().tolist()
        blocks.append(Block(label(direction), columns, cells, 5, 3, direction[0] in offensive))
    note = "These are validation sentences, and the masks come from 8 sentences a style."
    return Table(blocks, records, [note], title="Preflight")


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
