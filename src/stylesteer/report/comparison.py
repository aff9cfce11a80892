"""Methods side by side on every direction: most tables, and any that config defines."""

from dataclasses import replace

import pandas as pd

from stylesteer.report import plots
from stylesteer.report.analysis import EXACT, PLACE, POOLED, analyse, widen
from stylesteer.report.evidence import Direction, Evidence, label
from stylesteer.report.table import Block, Cell, Span, Table, interval, number
from stylesteer.scores.significance import LEVEL

TITLES = {
    "accuracy": "Style accuracy",
    "similarity": "Content similarity",
    "perplexity": "Perplexity, mean",
    "median_perplexity": "Perplexity, median",
    "copy_rate": "Copy rate",
    "joint": "Joint score",
    "well_formed": "Well-formed",
    "bleu": "Sentence BLEU against human references",
    "chrf": "Sentence chrF against human references",
    "mask_size": "Neurons zeroed",
    "flag_rate": "Flagged, and returned as they were",
    "tokens": "Tokens generated for a sentence",
}


def title(score: str) -> str:
    return TITLES.get(score, score.replace("content:", "Content by "))


def comparison(evidence: Evidence) -> Table:
    table, target = _table(evidence, _analyses(evidence)), evidence.target
    if target.rival not in target.methods:
        return table
    analysis = analyse(evidence.records, "joint", target.rival, evidence.spec.seed)
    joint = table.blocks[target.scores.index("joint")]
    gaps = [_gap(analysis, method) for method in target.methods]
    joint.rows.append([f"pooled, less {target.rival}", *gaps])
    against = analysis.drop(columns=["value", "low", "high"]).add_prefix("joint_rival_")
    return replace(table, data=table.data.merge(against.reset_index(), on=PLACE))


def bars(evidence: Evidence) -> Table:
    """A comparison, with a chart of its first score."""
    analyses = _analyses(evidence)
    score, analysis = next(iter(analyses.items()))
    figure = plots.bars(analysis, evidence.directions, evidence.target.methods, title(score))
    return replace(_table(evidence, analyses), figure=figure)


def _baseline(evidence: Evidence) -> str:
    return "prompt" if "prompt" in evidence.target.methods else evidence.target.methods[0]


def _analyses(evidence: Evidence) -> dict[str, pd.DataFrame]:
    return {
        score: analyse(evidence.records, score, _baseline(evidence), evidence.spec.seed)
        for score in (*evidence.target.scores, *evidence.measures)
    }


def _table(evidence: Evidence, analyses: dict[str, pd.DataFrame]) -> Table:
    methods, baseline = evidence.target.methods, _baseline(evidence)
    blocks = []
    for score, analysis in analyses.items():
        rows: list[list[Cell]] = [
            [label(direction), *(cell(analysis, direction, each, score) for each in methods)]
            for direction in evidence.directions
        ]
        rows.append(["pooled", *(cell(analysis, POOLED, each, score) for each in methods)])
        if analysis["difference"].notna().any():
            gaps = [_gap(analysis, method) for method in methods]
            rows.append([f"pooled, less {baseline}", *gaps])
        blocks.append(Block(title(score), ["Direction", *methods], rows))

    notes = [
        f"Brackets hold 95% bootstrap intervals. Bold with ↑ or ↓ is higher or lower than "
        f"{baseline} by a paired test, Holm-corrected within each block. Pooled is the mean of the "
        "directions that have a figure."
    ]
    if "perplexity" in analyses and (missing := int(evidence.records["perplexity"].isna().sum())):
        notes.append(
            f"{missing} outputs are empty and have no perplexity; other scores count them."
        )
    if evidence.records["flagged"].any():
        notes.append("A flagged sentence counts as a miss and a copy, and has no similarity.")
    sizes = evidence.records.groupby(PLACE).size().rename("n").reset_index()
    pooled = sizes.groupby("method", as_index=False)["n"].sum()
    sizes = pd.concat([sizes, pooled.assign(**dict(zip(PLACE, POOLED, strict=False)))])
    data = widen(analyses).merge(sizes, on=PLACE)
    return Table(blocks, data[[*PLACE, "n", *data.columns[len(PLACE) : -1]]], notes)


def cell(analysis: pd.DataFrame, direction: Direction, method: str, score: str) -> Cell:
    if (*direction, method) not in analysis.index:
        return "n/a"
    row = analysis.loc[(*direction, method)]
    if score in EXACT or pd.isna(row["value"]):
        return number(row["value"], 0)
    # A metric from config may well run from 0 to 1.
    digits = 1 if score in TITLES or analysis["value"].abs().max() > 2 else 3
    return [_marked(number(row["value"], digits), row), interval(row["low"], row["high"], digits)]


def _gap(analysis: pd.DataFrame, method: str) -> Cell:
    if (*POOLED, method) not in analysis.index:
        return ""
    row = analysis.loc[(*POOLED, method)]
    if pd.isna(row["difference"]):
        return ""
    digits = 1 if analysis["value"].abs().max() > 2 else 3
    bounds = interval(row["difference_low"], row["difference_high"], digits)
    return [_marked(f"{row['difference']:+.{digits}f}", row), bounds]


def _marked(text: str, row: pd.Series) -> Span:
    if row["p"] < LEVEL:
        return Span(text + ("↑" if row["difference"] > 0 else "↓"), bold=True)
    return Span(text)
