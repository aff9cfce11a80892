"""Each score of each method, by direction and pooled, with intervals and tests."""

from collections.abc import Mapping
from dataclasses import astuple
from functools import cache, partial

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.corpora.benchmark import Direction
from stylesteer.report.targets import FurtherScore
from stylesteer.report.verdicts import Difference, decide, decide_each
from stylesteer.scores.score import Score
from stylesteer.scores.significance import Limits, Strata, estimate
from stylesteer.scores.standard import STANDARD
from stylesteer.scores.summary import values

POOLED: Direction = ("pooled", "", "")
DIRECTION = ["benchmark", "source", "target"]
PLACE = [*DIRECTION, "method"]
# Properties of a method, not measurements.
EXACT = {"mask_size"}
Tables = dict[Direction, dict[str, Floats]]


def by_sentence(records: pd.DataFrame, found: pd.Series) -> Tables:
    """A value of each record; by direction and method, as [sentences, seeds]."""
    frame = records[[*PLACE, "id", "seed"]].assign(value=found)
    tables = {}
    for direction, rows in frame.groupby(DIRECTION, sort=False):
        wide = rows.pivot(index="id", columns=["method", "seed"], values="value")
        grid, methods = wide.to_numpy(), np.array(wide.columns.get_level_values("method"))
        tables[direction] = {method: grid[:, methods == method] for method in set(methods)}
    return tables


def headline_of(records: pd.DataFrame) -> str:
    """`faithful`, unless a benchmark was scored without its models."""
    return "faithful" if records.groupby("benchmark")["faithful"].count().all() else "joint"


def declared(further: Mapping[str, FurtherScore], score: str) -> Score | FurtherScore:
    return STANDARD.get(score) or further.get(score, FurtherScore())


class Analysis:
    """Of one model's records. Nothing is resampled twice."""

    def __init__(
        self, records: pd.DataFrame, seed: int, further: Mapping[str, FurtherScore] | None = None
    ) -> None:
        self._seed, self._kind = seed, partial(declared, further or {})
        self.methods = records["method"].unique().tolist()
        self._empty = by_sentence(records, (records["flaw"] == "empty").astype(float))
        self._tables = cache(lambda score: by_sentence(records, values(records, score)))
        self._estimates = cache(self._estimate)
        # Of a score between a method and a baseline, over all directions.
        self.difference = cache(lambda *contest: decide(*self._contest(*contest)))

    def of(self, score: str, baseline: str | None = None) -> pd.DataFrame:
        """Indexed by `PLACE`: `value`, `low` and `high`, and a `Difference` from the baseline."""
        estimates = self._estimates(score)
        found: dict[tuple[str, ...], Difference] = {}
        tested = self._kind(score).statistic == "mean" and score not in EXACT
        for method in self.methods:
            if tested and baseline and method != baseline:
                each = decide_each(*self._contest(score, method, baseline))
                places = (e for e in self._tables(score) if "/".join(e) in each)
                found |= {(*place, method): each["/".join(place)] for place in places}
                found[*POOLED, method] = self.difference(score, method, baseline)
        untested = [np.nan] * len(Difference._fields)
        rows = [found.get(place, untested) for place in estimates.index]
        return estimates.join(pd.DataFrame(rows, estimates.index, Difference._fields))

    def _contest(
        self, score: str, method: str, baseline: str
    ) -> tuple[Strata, dict[str, Strata], int, Limits]:
        ours, theirs = (_strata(self._tables(score), side) for side in (method, baseline))
        gaps = {name: ours[name] - theirs[name] for name in ours if name in theirs}
        empty = {side: _strata(self._empty, side) for side in (method, baseline)}
        return gaps, empty, self._seed, self._kind(score).limits

    def _estimate(self, score: str) -> pd.DataFrame:
        tables, kind, rows = self._tables(score), self._kind(score), []
        for direction in [*tables, POOLED]:
            view = tables if direction == POOLED else {direction: tables[direction]}
            for method in self.methods:
                if strata := _strata(view, method):
                    found = estimate(strata, self._seed, getattr(np, kind.statistic), kind.limits)
                    rows.append([*direction, method, *astuple(found)])
        return pd.DataFrame(rows, columns=[*PLACE, "value", "low", "high"]).set_index(PLACE)


def _strata(tables: Tables, method: str) -> Strata:
    return {"/".join(key): e[method] for key, e in tables.items() if method in e}


def widen(analyses: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each place; each score's columns carry its name."""
    parts = []
    for score, frame in analyses.items():
        named = frame.dropna(axis=1, how="all").add_prefix(f"{score}_")
        parts.append(named.rename(columns={f"{score}_value": score}))
    return pd.concat(parts, axis=1).reset_index()
