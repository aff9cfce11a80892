"""Our methods beside published systems and people's rewrites, a benchmark at a time."""

import pandas as pd

from stylesteer.report.analysis import PLACE, POOLED, widen
from stylesteer.report.comparison import baseline_of, cell, missing_notes, pooled_gap, sizes
from stylesteer.report.inputs import TableInputs
from stylesteer.report.score_words import definitions
from stylesteer.report.table import Block, Cell, Table, block_of

_NOTES = [
    "Every system is scored on the same test sentences, and a figure is the mean of the two "
    "directions. All outputs are "
    "first cleaned as the corpus was, so our own figures may differ a little from other tables'.",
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
        credits += [f"{name}: {published['credit']}."] if published["credit"] else []
        checks += [{"benchmark": name, **row} for row in published["bleu"]]
    data = pd.concat(frames, ignore_index=True)
    notes = [
        *definitions(inputs.scores),
        *_NOTES,
        *missing_notes(inputs),
        *(f"Credit for {each}" for each in credits),
    ]
    if checks:
        bleu = pd.DataFrame(checks)
        blocks.append(block_of(bleu, "Corpus BLEU, on all the published lines as they are", 2))
        data = data.merge(bleu.assign(source=""), "left", ["benchmark", "source", "method"])
    return Table(blocks, data, notes)


def _ranking(inputs: TableInputs, benchmark: str) -> tuple[Block, pd.DataFrame]:
    baseline, headline = baseline_of(inputs), inputs.headline
    analyses = {e: inputs.analyse(e, baseline) for e in (*inputs.scores, *inputs.spec.further)}
    ranked = (
        analyses[headline]
        .xs(POOLED, level=PLACE[:3])["value"]
        .sort_values(ascending=False, kind="stable")
    )
    rows: list[list[Cell]] = []
    for method in ranked.index:
        cells = [cell(analysis, POOLED, method, score) for score, analysis in analyses.items()]
        rows.append([method, *cells, pooled_gap(analyses[headline], method)])
    columns = ["System", *map(inputs.title, analyses), f"{headline}: difference from {baseline}"]
    data = sizes(inputs.records).merge(widen(analyses), on=PLACE).assign(benchmark=benchmark)
    return Block(benchmark, columns, rows), data
