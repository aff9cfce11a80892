"""Whether an output is good text of its style. docs/agreement.md tests this against people."""

from typing import TYPE_CHECKING

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.registry import register
from stylesteer.scores.form import words
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels

# The mean doubt about real, plain English. No style is held to a stricter standard.
_PLAIN = 2.5
# At this multiple of the usual doubt, people rated a sentence about half fluent.
_HALF = 2.5


@register("fluency")
class Fluency(Score):
    title = "Fluency"
    scale = 100
    limits = PERCENT
    roles = ("fluency",)
    skips_flagged = True

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
        places = zip(records["benchmark"], records["target"], strict=True)
        usual = [scorer.judges[name].get("doubts", {}).get(style, 0) for name, style in places]
        found = fluency(scorer.doubts(records["output"].tolist()), np.array(usual))
        return found * records["output"].map(words).map(bool).to_numpy(bool)


def fluency(doubts: Floats, usual: Floats | float = 0) -> Floats:
    """`usual` is the mean doubt about real text of the style, which is high for old English."""
    return 1 / (1 + (doubts / (_HALF * np.maximum(usual, _PLAIN))) ** 3)
