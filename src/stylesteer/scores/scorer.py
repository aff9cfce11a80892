"""All the scores of a set of outputs."""

import pandas as pd

from stylesteer.models.encoder import Encoder
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.models.perplexity import perplexities
from stylesteer.scores.sentences import Standard, complete_scores


class Scorer:
    def __init__(self, similarity: Snapshot, perplexity: Snapshot) -> None:
        self._encoder, self._language_model = Encoder(similarity), load(perplexity, "float32")

    def score(self, records: pd.DataFrame, standard: Standard) -> pd.DataFrame:
        """`records` has `input`, `output`, `stop` and the `target` style."""
        inputs, outputs = records["input"].tolist(), records["output"].tolist()
        records = records.assign(
            similarity=self._encoder.similarity(inputs, outputs),
            perplexity=perplexities(self._language_model, outputs),
            ceiling=records["target"].map(standard.ceilings),
        )
        for target, rows in records.groupby("target"):
            for text, column in (("output", "style_probability"), ("input", "source_probability")):
                probability = standard.judge.probability(rows[text].tolist(), target)
                records.loc[rows.index, column] = probability
        return complete_scores(records)
