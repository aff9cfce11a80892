"""The models and judges that scores measure with. Each is loaded when a score first needs it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.base.language_names import ENGLISH
from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot
from stylesteer.scores.judge import open_judge

if TYPE_CHECKING:
    from stylesteer.models.classifier import SequenceClassifier
    from stylesteer.models.encoder import Encoder
    from stylesteer.models.language_model import LanguageModel
    from stylesteer.models.masked_model import MaskedModel


@dataclass
class ScoringModels:
    snapshot: Callable[[str], Snapshot]  # by a model's name
    similarity: str = ""  # the name of the model in each role
    perplexity: str = ""
    judges: Mapping[str, Header] = field(default_factory=dict)  # by benchmark
    nli: str = ""
    sts: str = ""
    fluency: str = ""
    _classifiers: dict[str, "SequenceClassifier"] = field(default_factory=dict, init=False)

    @cached_property
    def encoder(self) -> "Encoder":
        from stylesteer.models.encoder import shared_encoder

        return shared_encoder(self.snapshot(self.similarity))

    def language(self, benchmark: str) -> str:
        return self.judges.get(benchmark, {}).get("language", ENGLISH)

    def classifier(self, name: str) -> "SequenceClassifier":
        from stylesteer.models.classifier import SequenceClassifier

        if name not in self._classifiers:
            dtype = next((e["dtype"] for e in self.judges.values() if "dtype" in e), "float32")
            self._classifiers[name] = SequenceClassifier(self.snapshot(name), dtype)
        return self._classifiers[name]

    def perplexities(self, texts: Sequence[str]) -> Floats:
        if not self.perplexity:
            return np.full(len(texts), np.nan)
        from stylesteer.models.perplexity import perplexities

        return perplexities(self._language_model, texts)

    def doubts(self, texts: Sequence[str]) -> Floats:
        return self._masked_model.doubts(texts) if self.fluency else np.full(len(texts), np.nan)

    def probabilities(self, records: pd.DataFrame, *columns: str) -> Floats:
        """[columns, records]: of each record's target style, for its text in each column."""
        found, records = np.zeros((len(columns), len(records))), records.reset_index(drop=True)
        for benchmark, part in records.groupby("benchmark"):
            judge = open_judge(self.judges[benchmark], self.snapshot)
            for target, rows in part.groupby("target"):
                texts = [text for column in columns for text in rows[column]]
                found[:, rows.index] = judge.probability(texts, target).reshape(len(columns), -1)
        return found

    @cached_property
    def _language_model(self) -> "LanguageModel":
        from stylesteer.models.language_model import load

        return load(self.snapshot(self.perplexity), "float32")

    @cached_property
    def _masked_model(self) -> "MaskedModel":
        from stylesteer.models.masked_model import MaskedModel

        return MaskedModel(self.snapshot(self.fluency))
