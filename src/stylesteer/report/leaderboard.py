"""Our methods beside published systems and people's rewrites, a benchmark at a time."""

import pandas as pd

from stylesteer.report.analysis import DIRECTION, PLACE, POOLED, widen
from stylesteer.report.comparison import cell, missing_notes, pooled_gap, sizes
from stylesteer.report.inputs import TableInputs
from stylesteer.report.score_words import definitions
from stylesteer.report.table import Block, Table, block_of

_NOTES = [
    "Every system is scored on the same test sentences, and a figure is the mean of the two "
    "directions. All outputs are first cleaned as the corpus was, so our own figures may differ a "
    "little from other tables'.",
    "The row `reference` is one person's rewrites. Sentence BLEU is against all the human "
    "rewrites, or for that row against the others.",
    "Brackets hold 95% bootstrap intervals. Bold with ↑ or ↓ passes a paired test against the "
    "baseline, Holm-corrected for each score and benchmark.",
]


def leaderboard(inputs: TableInputs) -> Table:
    blocks, frames, checks, credits = [], [], [], []
    for header in inputs.headers("scores"):
        name, published = header["benchmark"], header["published"]
        block, data = _ranking(inputs.where("benchmark", name), name)
        blocks.append(block)
        frames.append(data)
        credits += [f"Credit for {name}: {published['credit']}."] if published["credit"] else []
        checks += [{"benchmark": name, **row} for row in published["bleu"]]
    data = pd.concat(frames, ignore_index=True)
    notes = [*definitions(inputs.scores), *_NOTES, *missing_notes(inputs), *credits]
    if checks:
        bleu = pd.DataFrame(checks)
        blocks.append(block_of(bleu, "Corpus BLEU, on all the published lines as they are", 2))
        data = data.merge(bleu.assign(source=""), "left", ["benchmark", "source", "method"])
    return Table(blocks, data, notes)


def _ranking(inputs: TableInputs, benchmark: str) -> tuple[Block, pd.DataFrame]:
    baseline, headline = inputs.baseline, inputs.headline
    analyses = {e: inputs.analyse(e, baseline) for e in (*inputs.scores, *inputs.spec.further)}
    pooled = analyses[headline].xs(POOLED, level=DIRECTION)["value"]
    rows = []
    for method in pooled.sort_values(ascending=False, kind="stable").index:
        cells = [cell(analysis, POOLED, method, score) for score, analysis in analyses.items()]
        rows.append([method, *cells, pooled_gap(analyses[headline], method)])
    columns = ["System", *map(inputs.title, analyses), f"{headline}: difference from {baseline}"]
    data = sizes(inputs.records).merge(widen(analyses), on=PLACE).assign(benchmark=benchmark)
    return Block(benchmark, columns, rows), data
