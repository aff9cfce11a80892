"""Each claim of the paper beside our measurement of it, with a computed verdict."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any, Literal

import numpy as np
import pandas as pd
import yaml

from stylesteer.base.settings import Settings, parse
from stylesteer.report.analysis import by_sentence, differences, limits_of
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Block, Cell, Finding, Span, Table, interval, signed
from stylesteer.scores.significance import LEVEL, Strata, estimate_difference, holm, paired_p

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


def verdict(effect: float, p: float, expect: int) -> str:
    if not p < LEVEL:
        return "undecided"
    return "holds" if effect * expect > 0 else "contradicted"


def overall(tests: Sequence[str], guards: Sequence[str]) -> str:
    """No verdict rests on one reading of the paper, or on evidence that a guard voids."""
    if set(tests) == {"holds"} and "contradicted" not in guards:
        return "holds"
    return "contradicted" if set(tests) == {"contradicted"} else "undecided"


def examine(records: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A row for each comparison."""
    methods = set(records["method"])
    frame = pd.DataFrame(
        {
            "claim": claim.claim,
            "source": claim.source,
            "published": claim.effect if test in claim.tests else np.nan,
            "published_directions": len(claim.method),
            "guard": test in claim.guards,
            **test.model_dump(),
            **_measure(records, test, seed),
        }
        for claim in published()
        for test in [*claim.tests, *claim.guards]
        if test.method in methods  # Published records may lack a method.
    )
    frame["p"] = holm(frame["p"])
    frame["result"] = [verdict(row.effect, row.p, row.expect) for row in frame.itertuples()]
    for _, rows in frame.groupby("claim"):
        results = rows["result"][~rows["guard"]].tolist(), rows["result"][rows["guard"]].tolist()
        frame.loc[rows.index, "verdict"] = overall(*results)
    return frame


def claims(inputs: TableInputs) -> Table:
    frame, headline = examine(inputs.records, inputs.spec.seed), inputs.headline
    groups = [rows for _, rows in frame.groupby("claim", sort=False)]
    summary = Block("Verdicts", _SUMMARY, [*map(_summary, groups)], labels=3, prose=0)
    evidence = [_detail(row, headline) for row in frame.itertuples()]
    details = Block("Evidence", [*_DETAIL, f"On the {headline} score"], evidence, labels=3, prose=0)
    notes = [
        "An effect is the first method's score minus the second's. Ours is the mean over all of "
        "this run's directions, and the published one over those that the paper reports for "
        "Llama 3 8B. Brackets hold 95% bootstrap intervals; p is from a paired test, "
        "Holm-corrected over these rows.",
        "A claim holds, or is contradicted, only if all of its tests say so at p < 0.05. Undecided "
        "means too little or mixed evidence, not no effect. Loops have a low perplexity, so the "
        "claim of fluency cannot hold if fewer outputs are well-formed.",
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


def _measure(records: pd.DataFrame, test: Comparison, seed: int) -> dict[str, float]:
    def paired(score: str) -> Strata:
        return differences(by_sentence(records, score), test.method, test.baseline)

    def effect(score: str, *columns: str) -> dict[str, float]:
        found = estimate_difference(paired(score), seed, limits_of(score))
        return dict(zip(columns, vars(found).values(), strict=True))

    row = effect(test.score, "effect", "low", "high") | {"p": paired_p(paired(test.score), seed)}
    for score in ("joint", "faithful"):
        row |= effect(score, score, f"{score}_low", f"{score}_high")
    return row


def _summary(rows: pd.DataFrame) -> list[Cell]:
    first = rows.iloc[0]
    count = first["published_directions"]
    effect = f"{first['published']:+.1f} {_words(first['score'])} over {count} directions"
    source = f"{effect} ({first['source']})" if count else first["source"]
    return [first["claim"], [Span(first["verdict"], bold=first["verdict"] != "undecided")], source]


def _detail(row: Any, headline: str) -> list[Cell]:
    return [
        row.claim,
        f"{row.method} minus {row.baseline}",
        _words(row.score),
        "" if pd.isna(row.published) else f"{row.published:+.1f}",
        signed(row.effect, row.low, row.high),
        f"{row.p:.3f}",
        row.result,
        signed(*(getattr(row, headline + end) for end in ("", "_low", "_high"))),
    ]


def _finding(rows: pd.DataFrame) -> Finding:
    effects = (
        f"{row.method} against {row.baseline}, {_words(row.score)} {row.effect:+.1f}"
        + interval(row.low, row.high).text
        for row in rows.itertuples()
    )
    first = rows.iloc[0]
    return Finding(first["verdict"].capitalize(), f"{first['claim']}.", f"{'; '.join(effects)}.")


def _words(score: str) -> str:
    return score.replace("well_", "well-").replace("_", " ")
