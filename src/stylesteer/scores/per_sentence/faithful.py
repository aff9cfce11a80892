"""The joint score, with the meaning score in place of the cosine."""

from typing import TYPE_CHECKING

from stylesteer.base.registry import register
from stylesteer.scores.per_sentence.accuracy import Accuracy
from stylesteer.scores.per_sentence.joint import earned
from stylesteer.scores.per_sentence.meaning import Meaning
from stylesteer.scores.per_sentence.well_formed import WellFormed
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


@register("faithful")
class Faithful(Score):
    title = "Faithful score"
    scale = 100
    limits = PERCENT
    needs = (Accuracy, Meaning, WellFormed)

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> "pd.Series":
        meaning = records["meaning"]
        return meaning.where(earned(records), 0) if scorer.nli and scorer.sts else meaning
