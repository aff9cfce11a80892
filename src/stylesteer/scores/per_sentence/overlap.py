"""Sentence BLEU and chrF against human references."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.registry import register
from stylesteer.scores.score import PERCENT, Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


@register("bleu")
class Bleu(Score):
    title = "Sentence BLEU against human references"
    scale = 100
    limits = PERCENT

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
        return overlap(self.name, records["output"], records["references"])


@register("chrf")
class Chrf(Bleu):
    title = "Sentence chrF against human references"


def corpus_bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """From 0 to 100, of text that is already tokenised, as papers on Yelp report it."""
    from sacrebleu.metrics.bleu import BLEU

    meter = BLEU(lowercase=True, tokenize="none", force=True)
    return meter.corpus_score(list(outputs), list(zip(*references, strict=True))).score


def overlap(metric: str, outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Floats:
    """From 0 to 1, and NaN where a sentence has no reference."""
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF

    # Case is ignored, since several corpora come in lower case.
    meter = BLEU(lowercase=True, effective_order=True) if metric == "bleu" else CHRF(lowercase=True)
    return np.array(
        [
            meter.sentence_score(output, list(each)).score / 100 if len(each) else np.nan
            for output, each in zip(outputs, references, strict=True)
        ]
    )
