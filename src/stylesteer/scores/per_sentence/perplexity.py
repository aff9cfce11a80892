"""The perplexity of an output under a language model."""

from typing import TYPE_CHECKING

from stylesteer.base.arrays import Floats
from stylesteer.base.registry import register
from stylesteer.scores.score import Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


@register("perplexity")
class Perplexity(Score):
    title = "Perplexity, mean"
    higher_is_better = False
    stored_as = "perplexity"
    roles = ("perplexity",)

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
        return scorer.perplexities(records["output"].tolist())


@register("median_perplexity")
class MedianPerplexity(Perplexity):
    title = "Perplexity, median"
    statistic = "median"
