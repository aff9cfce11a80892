"""From per-sentence scores to the figures of metrics.csv."""

from collections.abc import Iterable

import pandas as pd

from stylesteer.scores.score import Score, finite
from stylesteer.scores.standard import MAIN_SCORES, SIDE_SCORES, STANDARD

KEYS = ["model", "benchmark", "source", "target", "method"]
SENTENCE = [*KEYS, "id", "seed"]


def values(records: pd.DataFrame, score: str) -> pd.Series:
    """Per-sentence values as they are shown. A run stores a further score so already, and its
    tables can then be built again without the plug-in."""
    return STANDARD[score].values(records) if score in STANDARD else finite(records[score])


def first_seed(records: pd.DataFrame) -> pd.DataFrame:
    return records.drop_duplicates(["benchmark", "source", "method", "id"])


def average(records: pd.DataFrame, score: Score) -> float:
    found = score.values(records)
    if "id" in records and not records["id"].is_unique:  # With several seeds.
        found = found.groupby(records["id"].to_numpy()).mean()
    return float(found.agg(score.statistic))


def means(records: pd.DataFrame, further: Iterable[Score] = ()) -> dict[str, float]:
    median, *others = SIDE_SCORES
    return {
        "n": records["id"].nunique() if "id" in records else len(records),
        **{score.label: average(records, score) for score in (*MAIN_SCORES, median)},
        "no_perplexity": int(median.values(records).isna().sum()),
        **{score.label: average(records, score) for score in (*others, *further)},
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
