"""Measure scores, with models that are each loaded once and only if a score asks for them."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot
from stylesteer.scores.per_sentence.meaning import DEFAULT_MODELS
from stylesteer.scores.score import Score
from stylesteer.scores.standard import MAIN_SCORES, SIDE_SCORES, further_scores

if TYPE_CHECKING:
    from stylesteer.models.classifier import SequenceClassifier
    from stylesteer.models.encoder import Encoder
    from stylesteer.models.language_model import LanguageModel

log = logging.getLogger(__name__)

ROLES = ("similarity", "perplexity", *DEFAULT_MODELS)  # of the models of the standard scores


def meaning_models(named: Mapping[str, str], snapshot: Callable[[str], Snapshot]) -> dict[str, str]:
    """For a pack or a run that may be older than `meaning`, and offline: the rest still works."""
    models = {role: named.get(role, default) for role, default in DEFAULT_MODELS.items()}
    for name in models.values() if all(models.values()) else ():
        try:
            snapshot(name)
        except UserError as error:
            if name not in DEFAULT_MODELS.values():
                raise
            log.warning("Warning: meaning and faithful are left out. %s", error)
            return dict.fromkeys(models, "")
    return {role: name or "" for role, name in models.items()}


@dataclass
class Scorer:
    snapshot: Callable[[str], Snapshot]  # by a model's name
    similarity: str = ""  # the name of the model in each role
    perplexity: str = ""
    judges: Mapping[str, Header] = field(default_factory=dict)  # by benchmark
    nli: str = ""  # Without these two, `meaning` and `faithful` are NaN.
    sts: str = ""
    _classifiers: dict[str, "SequenceClassifier"] = field(default_factory=dict, init=False)

    def score(self, records: pd.DataFrame, scores: Iterable[Score]) -> pd.DataFrame:
        """Add the columns that `records` lacks. It has `benchmark`, `target`, `input`, `output`,
        `references`, `stop` and `flagged`."""
        for score in scores:
            if score.column not in records:
                records = self.score(records, (each() for each in score.needs))
                records = records.assign(**self._columns(records, score))
        return records

    def score_texts(self, records: pd.DataFrame, benchmark: str) -> pd.DataFrame:
        """Every score of outputs that come from no run, and so have no references."""
        records = records.assign(benchmark=benchmark, references=[[]] * len(records))
        return self.score(records, [*MAIN_SCORES, *SIDE_SCORES, *further_scores()])

    @cached_property
    def encoder(self) -> "Encoder":
        from stylesteer.models.encoder import Encoder

        return Encoder(self.snapshot(self.similarity))

    def classifier(self, name: str) -> "SequenceClassifier":
        from stylesteer.models.classifier import SequenceClassifier

        if name not in self._classifiers:
            dtype = next((e["dtype"] for e in self.judges.values() if "dtype" in e), "float32")
            self._classifiers[name] = SequenceClassifier(self.snapshot(name), dtype)
        return self._classifiers[name]

    def perplexities(self, texts: Sequence[str]) -> Floats:
        from stylesteer.models.perplexity import perplexities

        return perplexities(self._language_model, texts)

    def probabilities(self, records: pd.DataFrame, *columns: str) -> Floats:
        """[columns, records]: of each record's target style, for its text in each column."""
        from stylesteer.scores.judge import open_judge

        found, records = np.zeros((len(columns), len(records))), records.reset_index(drop=True)
        for benchmark, part in records.groupby("benchmark"):
            judge = open_judge(self.judges[benchmark], self.snapshot)
            for target, rows in part.groupby("target"):
                texts = (rows[column].tolist() for column in columns)
                found[:, rows.index] = [judge.probability(each, target) for each in texts]
        return found

    @cached_property
    def _language_model(self) -> "LanguageModel":
        from stylesteer.models.language_model import load

        return load(self.snapshot(self.perplexity), "float32")

    def _columns(self, records: pd.DataFrame, score: Score) -> dict[str, pd.Series]:
        measured = score.measure(records.copy(), self)
        columns = {}
        for name, values in (
            measured if isinstance(measured, Mapping) else {score.column: measured}
        ).items():
            if np.shape(values) != (len(records),):
                raise score.error(
                    f"must give a list of {len(records)} values, one for each record."
                )
            column = pd.Series(np.asarray(values), records.index)
            columns[name] = column.mask(records["flagged"]) if score.skips_flagged else column
        try:
            score.values(pd.DataFrame(columns))
        except (KeyError, TypeError, ValueError):
            raise score.error("must give numbers.") from None
        return columns
