"""How much of a sentence's content an output keeps."""

from typing import TYPE_CHECKING

from stylesteer.base.arrays import Floats
from stylesteer.base.registry import register
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


@register("similarity")
class Similarity(Score):
    title = "Content similarity"
    scale = 100
    limits = PERCENT
    skips_flagged = True

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
        return scorer.encoder.similarity(records["input"].tolist(), records["output"].tolist())
