"""BLEU and chrF of single sentences, from 0 to 1."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from stylesteer.base.arrays import Floats

# Case is ignored, since several corpora come in lower case.
_METRICS = {"bleu": BLEU(lowercase=True, effective_order=True), "chrf": CHRF(lowercase=True)}


def overlap(metric: str, outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Floats:
    """NaN where a sentence has no reference."""
    return np.array(
        [
            _METRICS[metric].sentence_score(output, list(each)).score / 100 if len(each) else np.nan
            for output, each in zip(outputs, references, strict=True)
        ]
    )
