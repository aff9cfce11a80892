"""The report's first picture: what each method gains over the plain prompt."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from stylesteer.report.analysis import POOLED, analyse
from stylesteer.report.method_words import WORDS
from stylesteer.scores.significance import LEVEL
from stylesteer.scores.summary import with_meaning

# They say what a score is worth, and would squeeze the methods into a corner.
_CONTROLS = ("copy", "unrelated", "reference")


def effects(records: pd.DataFrame, seed: int, own_methods: Collection[str]) -> dict[str, Any]:
    """Places on the axis are percentages of its width. It is empty with nothing to compare."""
    records = with_meaning(records[~records["method"].isin(_CONTROLS)])
    if not {"prompt"} < {*records["method"]}:
        return {}
    score = "faithful" if records["faithful"].notna().any() else "joint"
    pooled = analyse(records, score, "prompt", seed).sort_index().loc[POOLED]
    rows = pooled.dropna(subset="difference").sort_values("difference", ascending=False)
    low, high = (rows[f"difference_{e}"].fillna(rows["difference"]) for e in ("low", "high"))
    least, most = min(low.min(), 0) - 1, max(high.max(), 0) + 1

    def place(value: float) -> float:
        return round(100 * (value - least) / (most - least), 1)

    def verdict(row: Any) -> str:
        return "unclear" if not row.p < LEVEL else "better" if row.difference > 0 else "worse"

    return {
        "score": score,
        "baseline": pooled.loc["prompt", "value"],
        "zero": place(0),
        "rows": [
            {
                "method": (name := row.Index),
                "words": "" if name in own_methods else WORDS.get(name, ""),
                "verdict": verdict(row),
                "figures": f"{row.difference:+.1f} [{low[name]:z.1f}, {high[name]:z.1f}]",
                "places": [*map(place, (low[name], row.difference, high[name]))],
            }
            for row in rows.itertuples()
        ],
    }
