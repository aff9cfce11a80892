"""Style, meaning and fluency at once: meaning times fluency for a well-formed hit, and else 0."""

from typing import TYPE_CHECKING

from stylesteer.base.registry import register
from stylesteer.scores.per_sentence.accuracy import Accuracy
from stylesteer.scores.per_sentence.fluency import Fluency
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
    needs = (Accuracy, Meaning, Fluency, WellFormed)
    roles = (*Meaning.roles, *Fluency.roles)

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> "pd.Series":
        return (records["meaning"] * records["fluency"]).where(earned(records), 0)
