"""From per-sentence scores to the figures of metrics.csv."""

import numpy as np
import pandas as pd

KEYS = ["model", "benchmark", "source", "target", "method"]
# Each figure, and the per-sentence column that it is the mean of.
SCORES = {
    "accuracy": "hit",
    "similarity": "similarity",
    "perplexity": "perplexity",
    "copy_rate": "copied",
    "joint": "joint",
}


def values(records: pd.DataFrame, score: str) -> pd.Series:
    """Per-sentence values on the reported scale; NaN where a sentence has none."""
    column = records[SCORES.get(score, score)].astype(float)
    return column.where(np.isfinite(column)) * (1 if score == "perplexity" else 100)


def metrics(records: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for key, group in records.groupby(KEYS, sort=False):
        perplexity = values(group, "perplexity")
        rows.append(
            {
                **dict(zip(KEYS, key, strict=True)),
                "n": len(group),
                **{score: values(group, score).mean() for score in SCORES},
                "median_perplexity": perplexity.median(),
                "no_perplexity": int(perplexity.isna().sum()),
                "well_formed": 100 * (group["flaw"] == "").mean(),
                "k": group["k"].iloc[0],
                "mask_size": group["mask_size"].iloc[0],
                "tokens": group["tokens"].mean(),
            }
        )
    return pd.DataFrame(rows)
