"""Style, content and form at once: the similarity of a well-formed hit, and else 0."""

from typing import TYPE_CHECKING

from stylesteer.base.registry import register
from stylesteer.scores.per_sentence.accuracy import Accuracy
from stylesteer.scores.per_sentence.similarity import Similarity
from stylesteer.scores.per_sentence.well_formed import WellFormed
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


@register("joint")
class Joint(Score):
    title = "Joint score"
    scale = 100
    limits = PERCENT
    needs = (Accuracy, Similarity, WellFormed)

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> "pd.Series":
        return records["similarity"].clip(0, 1).where(earned(records), 0)


def earned(records: "pd.DataFrame") -> "pd.Series":
    return records["hit"] & records["moved"] & (records["flaw"] == "")
