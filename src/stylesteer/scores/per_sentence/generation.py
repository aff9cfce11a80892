"""What generation itself recorded, as scores that a table can show."""

from typing import TYPE_CHECKING

from stylesteer.base.registry import register
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


class _Recorded(Score):
    higher_is_better = False

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> "pd.Series":
        return records[self.column]


@register("flag_rate")
class FlagRate(_Recorded):
    title = "Flagged, and returned as they were"
    scale = 100
    limits = PERCENT
    stored_as = "flagged"


@register("tokens")
class Tokens(_Recorded):
    title = "Tokens generated for a sentence"


@register("mask_size")
class MaskSize(_Recorded):
    title = "Neurons zeroed"
