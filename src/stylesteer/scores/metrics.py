"""From per-sentence scores to the figures of metrics.csv."""

import numpy as np
import pandas as pd

KEYS = ["model", "benchmark", "source", "target", "method"]
SENTENCE = [*KEYS, "id"]
MAIN_SCORES = ("accuracy", "similarity", "perplexity", "copy_rate", "joint")
# The per-sentence column behind each score that has another name.
_COLUMNS = {"accuracy": "hit", "copy_rate": "copied", "median_perplexity": "perplexity"}
_COLUMNS |= {"flag_rate": "flagged"}
_OUT_OF_100 = {"accuracy", "similarity", "copy_rate", "joint", "well_formed", "bleu", "chrf"}
_OUT_OF_100 |= {"flag_rate"}


def values(records: pd.DataFrame, score: str) -> pd.Series:
    """Per-sentence values on the reported scale; NaN where a sentence has none."""
    column = (
        records["flaw"] == "" if score == "well_formed" else records[_COLUMNS.get(score, score)]
    )
    column = column.astype(float)
    return column.where(np.isfinite(column)) * (100 if score in _OUT_OF_100 else 1)


def means(records: pd.DataFrame) -> dict[str, float]:
    perplexity = values(records, "perplexity")
    return {
        "n": len(records),
        **{score: float(values(records, score).mean()) for score in MAIN_SCORES},
        "median_perplexity": float(perplexity.median()),
        "no_perplexity": int(perplexity.isna().sum()),
        "well_formed": float(values(records, "well_formed").mean()),
        "flag_rate": float(values(records, "flag_rate").mean()),
    }


def metrics(records: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **dict(zip(KEYS, key, strict=True)),
            **means(group),
            "k": group["k"].iloc[0],
            "mask_size": group["mask_size"].iloc[0],
            "tokens": group["tokens"].mean(),
        }
        for key, group in records.groupby(KEYS, sort=False)
    )
