"""Whether an output says what its source says. docs/agreement.md tests this against people."""

from typing import TYPE_CHECKING

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.registry import register
from stylesteer.scores.form import words
from stylesteer.scores.per_sentence.similarity import Similarity
from stylesteer.scores.score import DEFAULT_MODELS, PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels

# An NLI model's probabilities are nearly all 0 or 1. Softening them ranks the pairs in between.
_TEMPERATURE = 2


@register("meaning")
class Meaning(Score):
    title = "Meaning kept"
    scale = 100
    limits = PERCENT
    needs = (Similarity,)
    roles = ("nli", "sts")
    skips_flagged = True

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
        records["cosine"] = records["similarity"].clip(0, 1)
        copied = (records["input"] == records["output"]).to_numpy()
        wanted = records["output"].map(words).map(bool).to_numpy(bool) & ~copied
        judges = (scorer.judges[name] for name in records["benchmark"])
        opposite = np.array([bool(judge.get("opposite")) for judge in judges], bool)
        # Between opposite opinions, the cross-encoders would penalise the intended contradiction.
        found = np.where(wanted, records["cosine"], copied)
        if (rows := wanted & ~opposite).any():
            found[rows] = _same_statement(records[rows], scorer)
        return found


def _same_statement(records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
    """Failed entailment only halves the score, since free rewordings and old English fail too."""
    from stylesteer.models.entailment import entailments

    pairs = list(zip(records["input"], records["output"], strict=True))
    if len((regressor := scorer.classifier(scorer.sts)).labels) != 1:
        raise UserError(
            f"{scorer.sts} has several labels, but `sts` must be a cross-encoder that gives one "
            f"number for a pair of texts, such as {DEFAULT_MODELS['sts']}."
        )
    sts = regressor.scores(pairs, lambda logits: logits[:, 0].sigmoid())
    entailment = entailments(scorer.classifier(scorer.nli), pairs, _TEMPERATURE).mean(0)
    return (records["cosine"].to_numpy() + 2 * sts) / 3 * (1 + entailment) / 2
