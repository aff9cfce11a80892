"""The one place where a difference, or a claim, gets its verdict.

A verdict depends only on the two sides that are compared, and never on what else a table shows.
So a figure has the same verdict wherever it appears.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stylesteer.scores.significance import (
    LEVEL,
    Limits,
    Strata,
    estimate_difference,
    holm,
    paired_p,
)

HIGHER, LOWER, HOLDS, CONTRADICTED = "higher", "lower", "holds", "contradicted"
UNDECIDED, NO_VERDICT = "undecided", "no verdict"
# Bonferroni's correction, for a fixed number: a table's own would give each table other verdicts.
COMPARISONS = 10
MEANINGS = {
    f"{HIGHER}, {LOWER}": (
        f"A paired test finds a difference at p < {LEVEL}, with p corrected for {COMPARISONS} "
        "comparisons. Tables show it in bold, with ↑ or ↓."
    ),
    f"{HOLDS}, {CONTRADICTED}": "Every test of a claim finds what it says, or finds the opposite.",
    UNDECIDED: (
        "The evidence is too little, or mixed. There may still be an effect, and the interval, "
        "which is not corrected, may exclude 0."
    ),
    NO_VERDICT: "One side wrote nothing for at least half of its inputs, or has no score.",
}
TEST_NOTE = (
    "Brackets hold 95% bootstrap intervals. A bold figure with ↑ or ↓ is higher or lower by a "
    f"paired test at p < {LEVEL}, with p corrected for {COMPARISONS} comparisons. Other "
    "differences are undecided: the evidence is too little."
)


class Difference(NamedTuple):
    difference: float
    difference_low: float
    difference_high: float
    p: float  # corrected
    verdict: str
    why: str | None  # it has no verdict


def decide(gaps: Strata, empty: Mapping[str, Strata], seed: int, limits: Limits) -> Difference:
    """Of the mean over the strata. For each side by name, `empty` is 1 where it wrote nothing."""
    return _decide([gaps], empty, seed, limits)[0]


def decide_each(
    gaps: Strata, empty: Mapping[str, Strata], seed: int, limits: Limits
) -> dict[str, Difference]:
    """Of each stratum alone, with Holm's correction over them too."""
    parts = [{name: values} for name, values in gaps.items()]
    return dict(zip(gaps, _decide(parts, empty, seed, limits), strict=True))


def _decide(
    parts: Sequence[Strata], empty: Mapping[str, Strata], seed: int, limits: Limits
) -> list[Difference]:
    whys = [_obstacle(gaps, empty) for gaps in parts]
    raw = [np.nan if why else paired_p(gaps, seed) for gaps, why in zip(parts, whys, strict=True)]
    found = []
    for gaps, why, p in zip(parts, whys, np.minimum(1, COMPARISONS * holm(raw)), strict=True):
        gap = estimate_difference(gaps, seed, limits)
        verdict = UNDECIDED if not p < LEVEL else HIGHER if gap.value > 0 else LOWER
        found.append(
            Difference(gap.value, gap.low, gap.high, p, NO_VERDICT if why else verdict, why)
        )
    return found


def _obstacle(gaps: Strata, empty: Mapping[str, Strata]) -> str | None:
    """Anything beats a side that wrote nothing, and nothing copies less."""
    failures = [
        f"{share:.0%} of the outputs of {side} are empty"
        for side, strata in empty.items()
        if gaps and (share := np.mean([np.nanmean(strata[name]) for name in gaps])) >= 0.5
    ]
    if failures:
        return " and ".join(failures)
    scored = any(np.isfinite(values).any() for values in gaps.values())
    return None if scored else "nothing has this score on both sides"


def against(verdict: str, expect: int) -> str:
    """What a difference says of a claim that it is above 0 (`expect` is 1) or below (-1)."""
    if verdict not in (HIGHER, LOWER):
        return verdict
    return HOLDS if (verdict == HIGHER) == (expect > 0) else CONTRADICTED


def overall(tests: Sequence[str], guards: Sequence[str]) -> str:
    """No claim is decided by one reading of the paper, or by evidence that a guard voids. A test
    with no verdict counts neither way."""
    said = set(tests) - {NO_VERDICT}
    if said == {HOLDS} and CONTRADICTED in guards:
        return UNDECIDED
    return UNDECIDED if len(said) > 1 else next(iter(said), NO_VERDICT)
