"""Content by one of config's `scorers.content`, for Table 11."""

from typing import TYPE_CHECKING

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.language_names import ENGLISH
from stylesteer.base.registry import register
from stylesteer.models.hub import Snapshot, read_config
from stylesteer.scores.per_sentence.overlap import overlap
from stylesteer.scores.score import Score

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.scores.scoring_models import ScoringModels


@register("content")
class Content(Score):
    title = ""
    skips_flagged = True

    model: str  # or chrf
    languages: tuple[str, ...] = (ENGLISH,)  # of the benchmarks that it scores

    @property
    def label(self) -> str:
        return f"content:{self.model}"

    @property
    def models(self) -> list[str]:
        return [] if self.model == "chrf" else [self.model]

    def measure(self, records: "pd.DataFrame", scorer: "ScoringModels") -> Floats:
        rows = records["benchmark"].map(scorer.language).isin(self.languages).to_numpy()
        sources, outputs = records["input"][rows].tolist(), records["output"][rows].tolist()
        found = np.full(len(records), np.nan)
        if not self.models:
            found[rows] = 100 * overlap("chrf", outputs, [[source] for source in sources])
        elif sources:
            found[rows] = 100 * content_scores(scorer.snapshot(self.model), sources, outputs)
        return found


def content_scores(snapshot: Snapshot, sources: list[str], outputs: list[str]) -> Floats:
    """By a regression model such as BLEURT, an NLI model or a sentence encoder."""
    from stylesteer.models.classifier import SequenceClassifier
    from stylesteer.models.encoder import shared_encoder
    from stylesteer.models.entailment import entailments

    architectures = read_config(snapshot.folder()).get("architectures") or []
    if not any(name.endswith("ForSequenceClassification") for name in architectures):
        return shared_encoder(snapshot).similarity(sources, outputs)
    pairs = list(zip(sources, outputs, strict=True))
    if len((model := SequenceClassifier(snapshot)).labels) > 1:
        return entailments(model, pairs).mean(0)
    return model.scores(pairs, lambda logits: logits[:, 0], longest=128)
