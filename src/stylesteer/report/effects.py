"""The report's first picture: what each method gains over the plain prompt."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from stylesteer.report.analysis import POOLED, Analysis, headline_of
from stylesteer.report.method_words import WORDS
from stylesteer.report.verdicts import NO_VERDICT, Difference
from stylesteer.scores.standard import STANDARD

# They say what a score is worth, and would squeeze the methods into a corner.
_CONTROLS = ("copy", "unrelated", "reference")


def effects(records: pd.DataFrame, seed: int, own_methods: Collection[str]) -> dict[str, Any]:
    """Places on the axis are percentages of its width. It is empty with nothing to compare."""
    records = records[~records["method"].isin(_CONTROLS)]
    if not {"prompt"} < {*records["method"]}:
        return {}
    score = headline_of(records)
    analysis, plain = Analysis(records, seed), records[records["method"] == "prompt"]
    found = {e: analysis.difference(score, e, "prompt") for e in analysis.methods if e != "prompt"}
    spans = {name: _span(each) for name, each in found.items() if each.verdict != NO_VERDICT}
    ends = [0, *(end for span in spans.values() for end in span)]
    least, most = min(ends) - 1, max(ends) + 1

    def place(value: float) -> float:
        return round(100 * (value - least) / (most - least), 1)

    def row(method: str) -> dict[str, Any]:
        span = spans.get(method, ())
        return {
            "method": method,
            "words": "" if method in own_methods else WORDS.get(method, ""),
            "verdict": found[method].verdict,
            "why": found[method].why,
            "figures": "{1:+z.1f} [{0:z.1f}, {2:z.1f}]".format(*span) if span else "",
            "places": [*map(place, span)],
        }

    ranked = sorted(spans, key=lambda name: -found[name].difference)
    return {
        "score": score,
        "title": STANDARD[score].title,
        "model": records["model"].iloc[0],
        "baseline": Analysis(plain, seed).of(score).loc[(*POOLED, "prompt"), "value"],
        "zero": place(0),
        "rows": [*map(row, [*ranked, *(name for name in found if name not in spans)])],
    }


def _span(found: Difference) -> tuple[float, float, float]:
    return found.difference_low, found.difference, found.difference_high
