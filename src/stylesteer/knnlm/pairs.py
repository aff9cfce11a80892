"""The paper's three questions, as pairs of continuations of one prompt (its Tables 5 to 7)."""

import pandas as pd

# Each question, with the system that the paper expects to win and the one that it is set against.
QUESTIONS = {
    "datastore": ("specific", "mixed"),
    "retrieval": ("kNN-LM", "LM"),
    "architecture": ("style", "baseline"),
}
PROMPT = ["backbone", "corpus", "source", "id"]
NO_STORE = "none"


def pairs(records: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair. The other system's columns end in `_other`."""
    records = records[records["against"] == ""]  # Contrasted stores are no part of the paper.
    style, baseline = (records[records["architecture"] == each] for each in ("style", "baseline"))
    specific, same_target = style[style["store"] == style["target"]], [*PROMPT, "target"]
    sides = {
        "datastore": (specific, style[style["store"] == "mixed"], same_target),
        "retrieval": (specific, style[style["store"] == NO_STORE], same_target),
        "architecture": (style[style["store"] != NO_STORE], baseline, [*PROMPT, "store"]),
    }
    return pd.concat(
        ours.merge(other, on=keys, suffixes=("", "_other")).assign(question=question)
        for question, (ours, other, keys) in sides.items()
    ).reset_index(drop=True)
