"""How a table shows a verdict. A `row` has the fields of a `Difference`."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from stylesteer.report.table import Cell, Span, interval
from stylesteer.report.verdicts import CONTRADICTED, HIGHER, HOLDS, LOWER, NO_VERDICT

_ARROWS = {HIGHER: "↑", LOWER: "↓"}


def marked(text: str, verdict: str) -> Span:
    return Span(text + _ARROWS.get(verdict, ""), bold=verdict in _ARROWS)


def gap(row: Any, digits: int = 1) -> Cell:
    """A difference with its interval. One with no verdict means nothing, and is not shown."""
    if row.verdict == NO_VERDICT:
        return NO_VERDICT
    bounds = interval(row.difference_low, row.difference_high, digits)
    return [marked(f"{row.difference:+z.{digits}f}", row.verdict), bounds]


def verdict_cell(verdict: str) -> Cell:
    return [Span(verdict, bold=verdict in (HOLDS, CONTRADICTED))]


def p_cell(p: float) -> str:
    return "" if pd.isna(p) else f"{p:.3f}"


def no_verdict_notes(whys: Iterable[tuple[str, str | None]]) -> list[str]:
    """From pairs of a place and why a difference there has no verdict."""
    places: dict[str, dict[str, None]] = {}
    for place, why in whys:
        if isinstance(why, str):
            places.setdefault(why, {})[place] = None
    return [f"No verdict where {why}: {'; '.join(where)}." for why, where in places.items()]
