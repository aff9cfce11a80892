"""Whether an output is its source again, but for case, spacing and punctuation."""

from typing import TYPE_CHECKING

from stylesteer.base.fingerprints import fingerprint
from stylesteer.base.registry import register
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


@register("copy_rate")
class CopyRate(Score):
    title = "Copy rate"
    scale = 100
    limits = PERCENT
    higher_is_better = False
    stored_as = "copied"

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> "pd.Series":
        return records["input"].map(fingerprint) == records["output"].map(fingerprint)
