"""Choose k and the scale for each direction, from scores on validation."""

import pandas as pd

from stylesteer.scores.score import Score
from stylesteer.scores.summary import values


def best_k(records: pd.DataFrame, by: Score) -> pd.DataFrame:
    """A row for each direction. Ties go to the smaller k, and then to the scale nearest 1."""
    groups = records.assign(value=values(records, by.label)).groupby(
        ["benchmark", "source", "k", "scale"], sort=False
    )
    # Rounded, so that the last bits of equal outputs' scores do not break a tie.
    sweep = groups["value"].agg(by.statistic).round(4).reset_index()
    ranked = sweep.assign(change=(sweep["scale"] - 1).abs()).sort_values(
        ["value", "k", "change"], ascending=[not by.higher_is_better, True, True]
    )
    best = ranked.drop_duplicates(["benchmark", "source"]).sort_index()
    return best.drop(columns=["value", "change"])
