"""Add scores to records, each after the scores that it needs."""

import logging
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.language_names import name_of
from stylesteer.base.languages import language_of
from stylesteer.models.hub import Snapshot
from stylesteer.scores.per_sentence.meaning import DEFAULT_MODELS
from stylesteer.scores.score import Score
from stylesteer.scores.scoring_models import ScoringModels
from stylesteer.scores.standard import MAIN_SCORES, SIDE_SCORES, further_scores

log = logging.getLogger(__name__)

ROLES = ("similarity", "perplexity", *DEFAULT_MODELS)  # of the models of the standard scores
# Outside English. Every other role is empty there, until the user names a model for it.
MULTILINGUAL = dict.fromkeys(ROLES, "") | {
    "similarity": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
}


def meaning_models(named: Mapping[str, str], snapshot: Callable[[str], Snapshot]) -> dict[str, str]:
    """The names of the NLI and STS models. They are empty if a default one cannot be fetched, so
    that an older pack or run still gets its other scores offline."""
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


class Scorer(ScoringModels):
    @property
    def names(self) -> dict[str, str]:
        """Of its models, by role."""
        return {role: name for role in ROLES if (name := getattr(self, role))}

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
        language = self.language(benchmark)
        if (found := language_of([records["input"].tolist()], language)) != language:
            raise UserError(
                f"These scores are for text in {name_of(language)}, but much of the source text "
                f"is in {name_of(found)}. Score it with styles that were learnt from such text."
            )
        records = records.assign(benchmark=benchmark, references=[[]] * len(records))
        return self.score(records, [*MAIN_SCORES, *SIDE_SCORES, *further_scores()])

    def _columns(self, records: pd.DataFrame, score: Score) -> dict[str, pd.Series]:
        if score.lacks(self.names):
            return {score.column: pd.Series(np.nan, records.index)}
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
