"""The report's first picture: what each method gains over the plain prompt."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from stylesteer.report.analysis import POOLED, analyse
from stylesteer.report.method_words import WORDS
from stylesteer.scores.significance import LEVEL

# They say what a score is worth, and would squeeze the methods into a corner.
_CONTROLS = ("copy", "unrelated", "reference")


def effects(records: pd.DataFrame, seed: int, own_methods: Collection[str]) -> dict[str, Any]:
    """Places on the axis are percentages of its width. It is empty with nothing to compare."""
    records = records[~records["method"].isin(_CONTROLS)]
    if not {"prompt"} < {*records["method"]}:
        return {}
    score = "faithful" if records["faithful"].notna().any() else "joint"
    pooled = analyse(records, score, "prompt", seed).sort_index().loc[POOLED]
    rows = pooled.dropna(subset="difference").sort_values("difference", ascending=False)
    low, high = (rows[f"difference_{e}"].fillna(rows["difference"]) for e in ("low", "high"))
    least, most = min(low.min(), 0) - 1, max(high.max(), 0) + 1

    def place(value: float) -> float:
        return round(100 * (value - least) / (most - least), 1)

    def dot(method: str, gain: float, p: float) -> dict[str, Any]:
        return {
            "method": method,
            "words": "" if method in own_methods else WORDS.get(method, ""),
            "verdict": "unclear" if not p < LEVEL else "better" if gain > 0 else "worse",
            "figures": f"{gain:+.1f} [{low[method]:z.1f}, {high[method]:z.1f}]",
            "places": [*map(place, (low[method], gain, high[method]))],
        }

    dots = [*map(dot, rows.index, rows["difference"], rows["p"])]
    return {"score": score, "baseline": pooled["value"]["prompt"], "zero": place(0), "rows": dots}
