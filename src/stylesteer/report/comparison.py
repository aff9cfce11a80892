"""Methods side by side on every direction: most tables, and any that config defines."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from stylesteer.corpora.benchmark import Direction
from stylesteer.report import plots
from stylesteer.report.analysis import DIRECTION, EXACT, PLACE, POOLED, widen
from stylesteer.report.inputs import TableInputs, label
from stylesteer.report.marks import gap, marked, no_verdict_notes
from stylesteer.report.score_words import definitions
from stylesteer.report.table import Block, Cell, Span, Table, interval, number, spans
from stylesteer.report.verdicts import NO_VERDICT, TEST_NOTE
from stylesteer.scores.standard import STANDARD

_AGAINST_RIVAL = ("faithful", "joint")


def comparison(inputs: TableInputs) -> Table:
    methods, baseline, rival = inputs.target.methods, inputs.baseline, inputs.target.rival
    analyses = {e: inputs.analyse(e, baseline) for e in (*inputs.scores, *inputs.measures)}
    contested = [score for score in analyses if score in _AGAINST_RIVAL and rival in methods]
    rivals = {score: inputs.analyse(score, rival) for score in contested}
    places = {label(each): each for each in inputs.directions} | {"mean of all directions": POOLED}
    blocks = []
    for score, analysis in analyses.items():
        rows = [
            [name, *(cell(analysis, direction, each, score) for each in methods)]
            for name, direction in places.items()
        ]
        if analysis["difference"].notna().any():
            rows.append(_gaps(analysis, methods, baseline))
        if score in rivals:
            rows.append(_gaps(rivals[score], methods, rival))
        blocks.append(Block(inputs.title(score), ["Direction", *methods], rows))

    notes = [
        *definitions(analyses),
        TEST_NOTE,
        f"Methods are compared with {baseline}, and a single direction's p is also corrected for "
        "the number of directions. A direction with no score is left out of the mean and the "
        "differences. Where few sentences would make an interval too narrow, it is widened to an "
        "exact binomial bound.",
        *verdict_notes([*analyses.values(), *rivals.values()]),
    ]
    # A benchmark has none at all if its language has no model for it.
    by_benchmark = inputs.records.groupby("benchmark")["perplexity"]
    empty = sum(int(each.isna().sum()) for _, each in by_benchmark if each.notna().any())
    if "perplexity" in analyses and empty:
        notes.append(f"{empty} outputs are empty and have no perplexity; other scores count them.")
    if inputs.records["flagged"].any():
        notes.append(
            "A flagged sentence is one that the method gave up on, and returned unchanged. It "
            "counts as a miss and as a copy, and is left out of similarity, meaning and fluency."
        )
    notes += missing_notes(inputs)
    data = widen(analyses).merge(sizes(inputs.records), on=PLACE)
    data.insert(len(PLACE), "n", data.pop("n"))
    for score, analysis in rivals.items():
        against = analysis.drop(columns=["value", "low", "high"]).add_prefix(f"{score}_rival_")
        data = data.merge(against.reset_index(), on=PLACE)
    return Table(blocks, data, notes, for_paper=_for_paper(inputs, analyses, rivals))


def bars(inputs: TableInputs) -> Table:
    """A comparison, with a chart of its first score."""
    score, methods = inputs.scores[0], inputs.target.methods
    figure = plots.bars(inputs.analyse(score), inputs.directions, methods, inputs.title(score))
    return replace(comparison(inputs), figure=figure)


def _gaps(analysis: pd.DataFrame, methods: tuple[str, ...], other: str) -> list[Cell]:
    return [f"difference from {other}", *(pooled_gap(analysis, method) for method in methods)]


def sizes(records: pd.DataFrame) -> pd.DataFrame:
    """`n` at each place, and pooled."""
    counts = records.groupby(PLACE, sort=False)["id"].nunique().rename("n").reset_index()
    pooled = counts.groupby("method", as_index=False, sort=False)["n"].sum()
    return pd.concat([counts, pooled.assign(**dict(zip(DIRECTION, POOLED, strict=True)))])


def verdict_notes(analyses: Iterable[pd.DataFrame], pooled: str = "all directions") -> list[str]:
    whys = []
    for analysis in analyses:
        rows = analysis.dropna(subset=["difference", "why"])["why"]
        for (*direction, method), why in rows.items():
            if tuple(direction) == POOLED:
                whys.append((pooled, why))
            elif (*POOLED, method) not in rows:
                whys.append((label(tuple(direction)), why))
    return no_verdict_notes(whys)


def missing_notes(inputs: TableInputs) -> list[str]:
    missing = (inputs.records["stop"] == "missing").groupby(inputs.records["method"], sort=False)
    return [
        f"{method} has no output for {rows.sum()} of {len(rows)} sentences, which count as misses. "
        "The logs of import_outputs and score_leaderboard name them."
        for method, rows in missing
        if rows.any()
    ]


def _for_paper(
    inputs: TableInputs, analyses: dict[str, pd.DataFrame], rivals: dict[str, pd.DataFrame]
) -> Block:
    """As the paper's Table 2: a column for each direction, and the methods under each score."""
    rows: list[list[Cell]] = []
    for score, analysis in analyses.items():
        rows.append([inputs.title(score)])
        for method in inputs.target.methods:
            figures = (spans(cell(analysis, each, method, score))[:1] for each in inputs.directions)
            mean = cell(analysis, POOLED, method, score)
            row = [method, *figures, mean, pooled_gap(analysis, method)]
            if rivals:
                row.append(pooled_gap(rivals[score], method) if score in rivals else "")
            rows.append(row)
    benchmarks, _, targets = zip(*inputs.directions, strict=True)
    pooled = ["mean", f"vs. {inputs.baseline}"]
    pooled += [f"vs. {inputs.target.rival}"] if rivals else []
    columns = ["", *(f"→ {target}" for target in targets), *pooled]
    return Block("", columns, rows, groups=["", *benchmarks, *["all directions"] * len(pooled)])


def cell(analysis: pd.DataFrame, direction: Direction, method: str, score: str) -> Cell:
    if (*direction, method) not in analysis.index:
        return "n/a"
    row = analysis.loc[(*direction, method)]
    if score in EXACT or pd.isna(row["value"]):
        return number(row["value"], 0)
    # A metric from config may well run from 0 to 1.
    digits = 1 if score in STANDARD or analysis["value"].abs().max() > 2 else 3
    shown = [marked(number(row["value"], digits), row["verdict"])]
    shown.append(interval(row["low"], row["high"], digits))
    if row["verdict"] == NO_VERDICT and pd.notna(row["difference"]):
        shown.append(Span(f" {NO_VERDICT}"))
    return shown


def pooled_gap(analysis: pd.DataFrame, method: str) -> Cell:
    row = analysis.reindex([(*POOLED, method)]).iloc[0]
    if pd.isna(row["difference"]):
        return ""
    return gap(row, 1 if analysis["value"].abs().max() > 2 else 3)
