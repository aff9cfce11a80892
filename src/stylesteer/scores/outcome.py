"""Why an output earned what it did, in words for a reader."""

import math
from collections.abc import Mapping
from typing import Any

FLAGGED, MISSED, UNMOVED = "flagged", "missed the style", "did not move"
OUTCOME_NOTE = (
    f"An output earns nothing if it has a flaw, or for one of three reasons. It {MISSED} if the "
    f"judge, a style classifier, does not put it in the target style. It {UNMOVED} if it is in "
    f"that style, but hardly more so than its input. It is {FLAGGED} if the method gave up, and "
    "returned the input."
)
FLAWS = {"cut": "cut off", "loop": "repetitive", "run-on": "too long", "improbable": "gibberish"}
FLAWS["translated"] = "in another language"


def reasons(record: Mapping[str, Any]) -> list[str]:
    """Why a scored record earns nothing. There are none exactly where `joint.earned` holds."""
    if record["flagged"]:
        return [FLAGGED]
    if (flaw := record["flaw"]) == "empty":
        return [flaw]
    style = [MISSED] if not record["hit"] else [] if record["moved"] else [UNMOVED]
    return style + ([FLAWS.get(flaw, flaw)] if flaw else [])


def outcome(record: Mapping[str, Any]) -> str:
    """Such as "faithful 0: did not move (meaning 94, fluency 88)"."""

    def figures(*names: str) -> list[str]:
        known = (e for e in names if record.get(e) is not None and math.isfinite(record[e]))
        return [f"{name} {100 * record[name]:z.0f}" for name in known]

    why = reasons(record)
    headline = figures("faithful") or figures("joint")
    text = ": ".join([*headline, ", ".join(why) or "reached the style"])
    parts = (figures("meaning") or figures("similarity")) + figures("fluency")
    # With nothing written, there is nothing to measure.
    return f"{text} ({', '.join(parts)})" if parts and why not in ([FLAGGED], ["empty"]) else text
