"""Add scores to records, each after the scores that it needs."""

import logging
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.language_names import name_of
from stylesteer.base.languages import language_of
from stylesteer.models.hub import Snapshot
from stylesteer.scores.score import DEFAULT_MODELS, Score
from stylesteer.scores.scoring_models import ScoringModels
from stylesteer.scores.standard import MAIN_SCORES, SIDE_SCORES, further_scores

log = logging.getLogger(__name__)

ROLES = ("similarity", "perplexity", *DEFAULT_MODELS)  # of the models of the standard scores
# Outside English. Every other role is empty there, until the user names a model for it.
MULTILINGUAL = dict.fromkeys(ROLES, "") | {
    "similarity": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
}


def available_models(
    named: Mapping[str, str], snapshot: Callable[[str], Snapshot]
) -> dict[str, str]:
    """For the roles that have a default. A role is empty if its default cannot be fetched, so that
    a pack or a run still gives its other scores offline."""
    models = {role: named.get(role, default) or "" for role, default in DEFAULT_MODELS.items()}
    for role in (role for role in models if models[role]):
        try:
            snapshot(models[role])
        except UserError as error:
            if models[role] != DEFAULT_MODELS[role]:
                raise
            left_out = " and ".join(each.name for each in MAIN_SCORES if role in each.roles)
            log.warning("Warning: %s are left out. %s", left_out, error)
            models[role] = ""
    return models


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
