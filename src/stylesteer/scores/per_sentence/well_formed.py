"""Whether an output has no flaw. Without this, loops and chatter pass for style."""

from typing import TYPE_CHECKING, Any

from stylesteer.base.registry import register
from stylesteer.scores.form import surface_flaw
from stylesteer.scores.per_sentence.perplexity import Perplexity
from stylesteer.scores.per_sentence.similarity import Similarity
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scorer import Scorer

# Below this, most outputs that a judge accepts are chatter or an unrelated sentence.
LEAST_SIMILARITY = 0.3


@register("well_formed")
class WellFormed(Score):
    title = "Well-formed"
    scale = 100
    limits = PERCENT
    needs = (Similarity, Perplexity)
    stored_as = "flaw"

    def measure(self, records: "pd.DataFrame", scorer: "Scorer") -> list[str]:
        return [
            _flaw(row, scorer.judges[row.benchmark]["ceilings"][row.target])
            for row in records.itertuples()
        ]

    def values(self, records: "pd.DataFrame") -> "pd.Series":
        return float(self.scale) * (records["flaw"] == "")


def _flaw(row: Any, ceiling: float) -> str:
    if flaw := surface_flaw(row.input, row.output, row.stop == "length"):
        return flaw
    if not row.perplexity <= ceiling:
        return "improbable"
    return "off-topic" if row.similarity < LEAST_SIMILARITY else ""
