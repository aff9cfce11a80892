"""Choose k for each direction, from scores on validation."""

import pandas as pd

from stylesteer.scores.score import Score
from stylesteer.scores.summary import values


def best_k(records: pd.DataFrame, by: Score) -> pd.DataFrame:
    """A row for each direction. Ties go to the smaller k."""
    groups = records.assign(value=values(records, by.label)).groupby(
        ["benchmark", "source", "k"], sort=False
    )
    # Rounded, so that the last bits of equal outputs' scores do not break a tie.
    sweep = groups["value"].agg(by.statistic).round(4).reset_index()
    ranked = sweep.sort_values(["value", "k"], ascending=[not by.higher_is_better, True])
    return ranked.drop_duplicates(["benchmark", "source"]).sort_index().drop(columns="value")
