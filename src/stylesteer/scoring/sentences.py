"""The scores of single sentences. Everything in a table is an average of these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from stylesteer.data.text import fingerprint
from stylesteer.scoring.form import flaw
from stylesteer.steering.statistics import Floats


class Judge(Protocol):
    def probability(self, texts: Sequence[str], style: str) -> Floats: ...


@dataclass(frozen=True)
class Standard:
    """What the outputs of one benchmark are held to."""

    judge: Judge
    ceilings: Mapping[str, float]  # of perplexity, by style


def complete_scores(records: pd.DataFrame) -> pd.DataFrame:
    """Add `hit`, `copied`, `flaw` and `joint`.

    Needs `input`, `output`, `stop`, `style_probability`, `similarity`, `perplexity` and the
    target style's perplexity `ceiling`. A `flagged` row is a miss, and has no similarity.
    """
    flaws = np.array(
        [
            flaw(row.input, row.output, row.stop == "length", row.perplexity, row.ceiling)
            for row in records.itertuples()
        ]
    )
    # An empty output stays in the denominator, and no judge's bias may turn it into a hit.
    flagged = records.get("flagged", pd.Series(False, records.index))
    hit = (records["style_probability"] > 0.5) & (flaws != "empty") & ~flagged
    return records.drop(columns="ceiling").assign(
        hit=hit,
        flagged=flagged,
        copied=records["input"].map(fingerprint) == records["output"].map(fingerprint),
        flaw=flaws,
        joint=hit * records["similarity"].clip(0, 1) * (flaws == ""),
        similarity=records["similarity"].mask(flagged),
    )
