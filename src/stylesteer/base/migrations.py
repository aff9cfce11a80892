"""Bring what earlier releases stored up to today's format. `storage` applies these on reading."""

import math
from typing import TYPE_CHECKING, Any

from stylesteer.base.style_names import opposite_by_name

if TYPE_CHECKING:
    import pandas as pd

# By format: the columns that were added later, and their value in records that lack them.
# NaN and None stand for "not measured".
_ADDED_COLUMNS: dict[str, dict[str, Any]] = {
    "outputs": {"seed": 0, "scale": 0.0},
    "scores": {
        "seed": 0,
        "scale": 0.0,
        "meaning": math.nan,
        "fluency": math.nan,
        "faithful": math.nan,
    },
    "measure": {"seed": 0},
    "continuations": {"against": ""},
    "continuation scores": {"against": "", "flaw": None},
}


def migrate_frame(kind: str, frame: "pd.DataFrame") -> "pd.DataFrame":
    added = _ADDED_COLUMNS.get(kind, {})
    return frame.assign(**{name: value for name, value in added.items() if name not in frame})


def migrate_header(kind: str, header: dict[str, Any]) -> None:
    if kind in ("scores", "rated scores"):
        header.setdefault("scores_version", 1)
    if kind in ("outputs", "scores", "style pack"):
        holder = header if kind == "style pack" else header.get("settings", {})
        for method in holder.get("methods", {}).values():
            _migrate_method(method)
    elif kind == "chosen k":
        for row in header["directions"]:
            row.setdefault("scale", 0.0)
    elif kind == "judges":
        for judge in header["judges"].values():
            judge.setdefault("opposite", opposite_by_name(judge["ceilings"]))
    elif kind == "published table":
        header["spec"].pop("code", None)
    elif kind == "table summary":  # A finding was one string, and is now three.
        table = header["table"]
        table["findings"] = [["", e, ""] if isinstance(e, str) else e for e in table["findings"]]


def _migrate_method(method: dict[str, Any]) -> None:
    """Version 1 listed absent components too, and called a mask's ranking its `selector`."""
    for key in ("mask", "vector", "shift", "retrieval", "examples"):
        if key in method and method[key] in (None, 0):
            del method[key]
    if "selector" in (mask := method.get("mask", {})):
        mask["ranking"] = mask.pop("selector")
    for attempts in (method.get("choose") or {}).get("rounds", ()):
        for attempt in attempts:
            _migrate_method(attempt)
