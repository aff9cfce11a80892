"""Each score of each method, by direction and pooled, with intervals and tests."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from stylesteer.corpora.benchmark import Direction
from stylesteer.scores.significance import (
    Limits,
    Strata,
    estimate,
    estimate_difference,
    holm,
    paired_p,
)
from stylesteer.scores.standard import STANDARD
from stylesteer.scores.summary import values, with_seeds

POOLED: Direction = ("pooled", "", "")
PLACE = ["benchmark", "source", "target", "method"]
# Properties of a method, not measurements.
EXACT = {"mask_size"}


def by_sentence(records: pd.DataFrame, score: str) -> dict[Direction, pd.DataFrame]:
    """For each direction, sentences x (methods, seeds)."""
    frame = with_seeds(records)[[*PLACE, "id", "seed"]].assign(value=values(records, score))
    return {
        direction: rows.pivot(index="id", columns=["method", "seed"], values="value")
        for direction, rows in frame.groupby(PLACE[:3], sort=False)
    }


def limits_of(score: str) -> Limits:
    return STANDARD[score].limits if score in STANDARD else None


def differences(tables: dict[Direction, pd.DataFrame], method: str, baseline: str) -> Strata:
    return {
        "/".join(direction): table[method].to_numpy() - table[baseline].to_numpy()
        for direction, table in tables.items()
        if method in table and baseline in table
    }


def analyse(
    records: pd.DataFrame,
    score: str,
    baseline: str | None,
    seed: int,
    statistic: str = "mean",
    corrected: bool = True,
    limits: Limits = None,
) -> pd.DataFrame:
    """Indexed by `PLACE`: `value`, `low`, `high`, and against the baseline `difference`,
    `difference_low`, `difference_high` and `p`, Holm-corrected."""
    tables, methods = by_sentence(records, score), records["method"].unique()
    tested = statistic == "mean" and score not in EXACT
    limits = limits or limits_of(score)
    views = [(direction, {direction: table}) for direction, table in tables.items()]
    frame = pd.DataFrame(
        {**dict(zip(PLACE, (*direction, row.pop("method")), strict=True)), **row}
        for direction, view in [*views, (POOLED, tables)]
        for row in _rows(view, methods, statistic, baseline if tested else None, seed, limits)
    )
    gaps = ["difference", "difference_low", "difference_high", "p"]
    frame = frame.reindex(columns=[*PLACE, "value", "low", "high", *gaps])
    if corrected:  # Two families: the tests of single directions, and the pooled ones.
        frame["p"] = frame.groupby(frame["source"] == "")["p"].transform(holm)
    return frame.set_index(PLACE)


def _rows(
    tables: dict[Direction, pd.DataFrame],
    methods: Sequence[str],
    statistic: str,
    baseline: str | None,
    seed: int,
    limits: Limits,
) -> Iterator[dict[str, Any]]:
    for method in methods:
        strata = {
            "/".join(direction): table[method].to_numpy()
            for direction, table in tables.items()
            if method in table
        }
        if not strata:
            continue
        own = estimate(strata, seed, getattr(np, statistic), limits)
        row = {"method": method, "value": own.value, "low": own.low, "high": own.high}
        if baseline and method != baseline:
            paired = differences(tables, method, baseline)
            gap = estimate_difference(paired, seed, limits)
            row |= {"difference": gap.value, "difference_low": gap.low, "difference_high": gap.high}
            row["p"] = paired_p(paired, seed)
        yield row


def widen(analyses: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each place; each score's columns carry its name."""
    parts = [
        frame.dropna(axis=1, how="all").rename(
            columns=lambda name, score=score: score if name == "value" else f"{score}_{name}"
        )
        for score, frame in analyses.items()
    ]
    return pd.concat(parts, axis=1).reset_index()
