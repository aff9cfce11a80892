"""Whether the judge gives an output the target style."""

from typing import TYPE_CHECKING, Any

from stylesteer.base.registry import register
from stylesteer.scores.form import words
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels

# The least rise in probability. Without it, copies of a source that the judge misreads would earn.
LEAST_GAIN = 0.1


@register("accuracy")
class Accuracy(Score):
    title = "Style accuracy"
    scale = 100
    limits = PERCENT
    stored_as = "hit"

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> dict[str, Any]:
        after, before = scorer.probabilities(records, "output", "input")
        # An empty or flagged output counts as a miss, whatever the judge says of it.
        answered = records["output"].map(words).map(bool) & ~records["flagged"]
        return {
            "style_probability": after,
            "source_probability": before,
            "hit": (after > 0.5) & answered,
            "moved": after - before >= LEAST_GAIN,
        }
