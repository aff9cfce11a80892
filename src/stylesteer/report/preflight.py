"""What preflight found, as a table."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot
from stylesteer.report.inputs import label
from stylesteer.report.inventory import judge_table
from stylesteer.report.table import Block, Cell, Table, block_of


def summary(
    snapshots: Iterable[Snapshot],
    trials: Sequence[Header],
    judges: Mapping[str, Header],
    records: pd.DataFrame,
    offensive: Sequence[str],
    doubts: Sequence[str],
) -> Table:
    blocks = [
        Block("Warnings", ["Warning"], [[doubt] for doubt in doubts or ["None."]]),
        block_of(pd.DataFrame(each.identity for each in snapshots), "Models that loaded", 2),
        block_of(pd.DataFrame(trials).drop(columns="revision"), "The trial outputs", 3),
        block_of(judge_table(judges), "Judges, on real sentences", 2),
    ]
    columns = ["Model", "Method", "Input", "Output", "Flaw"]
    for direction, rows in records.groupby(["benchmark", "source", "target"], sort=False):
        cells: list[list[Cell]] = rows[[each.lower() for each in columns]].to_numpy().tolist()
        blocks.append(Block(label(direction), columns, cells, 5, 3, direction[0] in offensive))
    note = "These are validation sentences, and the masks come from 8 sentences a style."
    return Table(blocks, records, [note], title="Preflight")
