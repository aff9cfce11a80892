"""Our methods beside published systems and people's rewrites, a benchmark at a time."""

import pandas as pd

from stylesteer.report.analysis import DIRECTION, PLACE, POOLED, widen
from stylesteer.report.comparison import cell, missing_notes, pooled_gap, sizes, verdict_notes
from stylesteer.report.inputs import TableInputs
from stylesteer.report.score_words import definitions
from stylesteer.report.table import Block, Table, block_of
from stylesteer.report.verdicts import TEST_NOTE

_NOTES = [
    "Every system is scored on the same test sentences, and a figure is the mean of the two "
    "directions. All outputs are first cleaned as the corpus was, so our own figures may differ a "
    "little from other tables'.",
    "The row `reference` is one person's rewrites. Sentence BLEU is against all the human "
    "rewrites, or for that row against the others.",
    TEST_NOTE,
]


def leaderboard(inputs: TableInputs) -> Table:
    blocks, frames, checks, credits, whys = [], [], [], [], []
    for header in inputs.headers("scores"):
        name, published = header["benchmark"], header["published"]
        block, data, notes = _ranking(inputs.where("benchmark", name), name)
        blocks.append(block)
        frames.append(data)
        whys += notes
        credits += [f"Credit for {name}: {published['credit']}."] if published["credit"] else []
        checks += [{"benchmark": name, **row} for row in published["bleu"]]
    data = pd.concat(frames, ignore_index=True)
    notes = [*definitions(inputs.scores), *_NOTES, *whys, *missing_notes(inputs), *credits]
    if checks:
        bleu = pd.DataFrame(checks)
        blocks.append(block_of(bleu, "Corpus BLEU, on all the published lines as they are", 2))
        data = data.merge(bleu.assign(source=""), "left", ["benchmark", "source", "method"])
    return Table(blocks, data, notes)


def _ranking(inputs: TableInputs, benchmark: str) -> tuple[Block, pd.DataFrame, list[str]]:
    baseline, headline = inputs.baseline, inputs.headline
    analyses = {e: inputs.analyse(e, baseline) for e in (*inputs.scores, *inputs.spec.further)}
    pooled = analyses[headline].xs(POOLED, level=DIRECTION)["value"]
    rows = []
    for method in pooled.sort_values(ascending=False, kind="stable").index:
        cells = [cell(analysis, POOLED, method, score) for score, analysis in analyses.items()]
        rows.append([method, *cells, pooled_gap(analyses[headline], method)])
    columns = ["System", *map(inputs.title, analyses), f"{headline}: difference from {baseline}"]
    data = sizes(inputs.records).merge(widen(analyses), on=PLACE).assign(benchmark=benchmark)
    return Block(benchmark, columns, rows), data, verdict_notes(analyses.values(), benchmark)
