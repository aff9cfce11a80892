"""The scores of single sentences. Everything in a table is an average of these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.base.fingerprints import fingerprint
from stylesteer.scores.form import flaw

# Below this, most outputs that a judge accepts are chatter or an unrelated sentence.
LEAST_SIMILARITY = 0.3
# A judge that misreads a source accepts its copies and near-copies too.
LEAST_GAIN = 0.1


class Judge(Protocol):
    def probability(self, texts: Sequence[str], style: str) -> Floats: ...


@dataclass(frozen=True)
class Standard:
    """What the outputs of one benchmark are held to."""

    judge: Judge
    ceilings: Mapping[str, float]  # of perplexity, by style


def complete_scores(records: pd.DataFrame) -> pd.DataFrame:
    """Add `hit`, `moved`, `copied`, `flaw` and `joint`.

    Needs `input`, `output`, `stop`, `similarity`, `perplexity`, the target style's perplexity
    `ceiling`, and its probability for the output and for the input: `style_probability` and
    `source_probability`. A `flagged` row is a miss, and has no similarity.
    """
    flaws = np.array(
        [
            flaw(row.input, row.output, row.stop == "length", row.perplexity, row.ceiling)
            or ("off-topic" if row.similarity < LEAST_SIMILARITY else "")
            for row in records.itertuples()
        ]
    )
    # An empty output stays in the denominator, and no judge's bias may turn it into a hit.
    flagged = records.get("flagged", pd.Series(False, records.index))
    hit = (records["style_probability"] > 0.5) & (flaws != "empty") & ~flagged
    moved = records["style_probability"] - records["source_probability"] >= LEAST_GAIN
    return records.drop(columns="ceiling").assign(
        hit=hit,
        moved=moved,
        flagged=flagged,
        copied=records["input"].map(fingerprint) == records["output"].map(fingerprint),
        flaw=flaws,
        joint=(hit & moved) * records["similarity"].clip(0, 1) * (flaws == ""),
        similarity=records["similarity"].mask(flagged),
    )
