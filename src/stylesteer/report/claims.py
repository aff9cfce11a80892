"""Each claim of the paper beside our measurement of it, with a computed verdict."""

from importlib.resources import files
from typing import Any, Literal

import numpy as np
import pandas as pd
import yaml

from stylesteer.base.settings import Settings, parse
from stylesteer.report.analysis import Analysis
from stylesteer.report.inputs import TableInputs
from stylesteer.report.marks import gap, no_verdict_notes, p_cell, verdict_cell
from stylesteer.report.table import Block, Cell, Finding, Table, spans
from stylesteer.report.verdicts import NO_VERDICT, TEST_NOTE, Difference, against, overall

_SUMMARY = ["Claim", "Verdict", "Published effect"]
_DETAIL = ["Claim", "Comparison", "Score", "Published", "Ours", "p", "Result"]


class Comparison(Settings):
    method: str
    baseline: str
    score: str
    expect: Literal[1, -1]


class Claim(Settings):
    claim: str
    source: str
    method: list[float] = []
    baseline: list[float] = []
    tests: list[Comparison]
    guards: list[Comparison] = []

    @property
    def effect(self) -> float:
        return float(np.subtract(self.method, self.baseline).mean()) if self.method else np.nan


def published() -> list[Claim]:
    text = files("stylesteer.report").joinpath("published.yaml").read_text(encoding="utf-8")
    return parse(list[Claim], yaml.safe_load(text), "published.yaml")


def examine(analysis: Analysis) -> pd.DataFrame:
    """A row for each comparison."""
    frame = pd.DataFrame(
        {
            "claim": claim.claim,
            "source": claim.source,
            "published": claim.effect if test in claim.tests else np.nan,
            "published_directions": len(claim.method),
            "guard": test in claim.guards,
            **test.model_dump(),
            **_measure(analysis, test),
        }
        for claim in published()
        for test in [*claim.tests, *claim.guards]
        if test.method in analysis.methods  # Published records may lack a method.
    )
    frame["result"] = [*map(against, frame["found"], frame["expect"])]
    for _, rows in frame.groupby("claim"):
        results = rows["result"][~rows["guard"]].tolist(), rows["result"][rows["guard"]].tolist()
        frame.loc[rows.index, "verdict"] = overall(*results)
    return frame


def claims(inputs: TableInputs) -> Table:
    frame, headline = examine(inputs.analysis), inputs.headline
    groups = [rows for _, rows in frame.groupby("claim", sort=False)]
    summary = Block("Verdicts", _SUMMARY, [*map(_summary, groups)], labels=3, prose=0)
    evidence = [_detail(row, inputs.analysis, headline) for row in frame.itertuples()]
    details = Block("Evidence", [*_DETAIL, f"On the {headline} score"], evidence, labels=3, prose=0)
    notes = [
        "An effect is the first method's score minus the second's. Ours is the mean over all of "
        "this run's directions, and the published one over those that the paper reports for "
        "Llama 3 8B.",
        TEST_NOTE,
        "A claim holds, or is contradicted, only if all of its tests say so. A test with no "
        "verdict counts neither way. Loops have a low perplexity, so the claim of fluency cannot "
        "hold if fewer outputs are well-formed.",
        *no_verdict_notes((f"{e.method} minus {e.baseline}", e.why) for e in frame.itertuples()),
        "The -normed methods apply the final norm and the true Jensen-Shannon divergence; the "
        "others follow the published code.",
    ]
    if "sneuron-driver" in inputs.target.methods:
        notes.append(
            "The -driver methods have the prompt, repetition penalty and cut of the authors' "
            "released driver, and sneuron-driver contrasts the layers that it does. For a chat "
            "model, the cut also takes the answer out of its quotes."
        )
    return Table([summary, details], frame, notes, findings=[*map(_finding, groups)])


def _measure(analysis: Analysis, test: Comparison) -> dict[str, Any]:
    sides = test.method, test.baseline
    names = ["effect", "low", "high", "p", "found", "why"]
    row: dict[str, Any] = dict(zip(names, analysis.difference(test.score, *sides), strict=True))
    for score in ("joint", "faithful"):
        bounded = analysis.difference(score, *sides)[:3]
        row |= dict(zip((score, f"{score}_low", f"{score}_high"), bounded, strict=True))
    return row


def _summary(rows: pd.DataFrame) -> list[Cell]:
    first = rows.iloc[0]
    count = first["published_directions"]
    effect = f"{first['published']:+.1f} {_words(first['score'])} over {count} directions"
    source = f"{effect} ({first['source']})" if count else first["source"]
    return [first["claim"], verdict_cell(first["verdict"]), source]


def _detail(row: Any, analysis: Analysis, headline: str) -> list[Cell]:
    return [
        row.claim,
        f"{row.method} minus {row.baseline}",
        _words(row.score),
        "" if pd.isna(row.published) else f"{row.published:+.1f}",
        _ours(row),
        p_cell(row.p),
        verdict_cell(row.result),
        gap(analysis.difference(headline, row.method, row.baseline)),
    ]


def _ours(row: Any) -> Cell:
    return gap(Difference(row.effect, row.low, row.high, row.p, row.found, row.why))


def _finding(rows: pd.DataFrame) -> Finding:
    def told(row: Any) -> str:
        sides = f"{row.method} against {row.baseline}"
        if row.found == NO_VERDICT:
            return f"{sides}: {NO_VERDICT}, as {row.why}"
        return f"{sides}: {_words(row.score)} {''.join(e.text for e in spans(_ours(row)))}"

    first, evidence = rows.iloc[0], "; ".join(map(told, rows.itertuples()))
    return Finding(first["verdict"], f"{first['claim']}.", f"{evidence}.", 1, int(rows.index[0]))


def _words(score: str) -> str:
    return score.replace("well_", "well-").replace("_", " ")
