"""Each score of each method, by direction and pooled, with intervals and tests."""

from dataclasses import astuple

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
from stylesteer.scores.summary import values

POOLED: Direction = ("pooled", "", "")
DIRECTION = ["benchmark", "source", "target"]
PLACE = [*DIRECTION, "method"]
# Properties of a method, not measurements.
EXACT = {"mask_size"}
_GAP = ["difference", "difference_low", "difference_high", "p"]


def by_sentence(records: pd.DataFrame, score: str) -> dict[Direction, pd.DataFrame]:
    """For each direction, sentences x (methods, seeds)."""
    frame = records[[*PLACE, "id", "seed"]].assign(value=values(records, score))
    return {
        direction: rows.pivot(index="id", columns=["method", "seed"], values="value")
        for direction, rows in frame.groupby(DIRECTION, sort=False)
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
    """Indexed by `PLACE`: `value`, `low` and `high`, and `_GAP` against the baseline."""
    tables, methods = by_sentence(records, score), records["method"].unique()
    tested = statistic == "mean" and score not in EXACT
    limits = limits or limits_of(score)
    rows = []
    for direction in [*tables, POOLED]:
        view = tables if direction == POOLED else {direction: tables[direction]}
        for method in methods:
            strata = {"/".join(key): e[method].to_numpy() for key, e in view.items() if method in e}
            if not strata:
                continue
            own, gap = estimate(strata, seed, getattr(np, statistic), limits), [np.nan] * len(_GAP)
            if tested and baseline and method != baseline:
                paired = differences(view, method, baseline)
                gap = [*astuple(estimate_difference(paired, seed, limits)), paired_p(paired, seed)]
            rows.append([*direction, method, *astuple(own), *gap])
    frame = pd.DataFrame(rows, columns=[*PLACE, "value", "low", "high", *_GAP])
    if corrected:  # By Holm, in two families: the tests of single directions, and the pooled ones.
        frame["p"] = frame.groupby(frame["source"] == "")["p"].transform(holm)
    return frame.set_index(PLACE)


def widen(analyses: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each place; each score's columns carry its name."""
    parts = []
    for score, frame in analyses.items():
        named = frame.dropna(axis=1, how="all").add_prefix(f"{score}_")
        parts.append(named.rename(columns={f"{score}_value": score}))
    return pd.concat(parts, axis=1).reset_index()
