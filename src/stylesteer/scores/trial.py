"""Try every judge and score of a run on a few outputs."""

from collections.abc import Mapping, Sequence

import pandas as pd

from stylesteer.base.storage import Header
from stylesteer.corpora.stored import Splits
from stylesteer.scores.judge_fitting import JudgeSpec, fit_judges
from stylesteer.scores.records import score_records
from stylesteer.scores.score import Score
from stylesteer.scores.scorer import Scorer


def try_scores(
    specs: Mapping[str, JudgeSpec],
    scorers: Mapping[str, Scorer],
    splits: Splits,
    outputs: pd.DataFrame,
    further: Sequence[Score],
) -> tuple[dict[str, Header], pd.DataFrame]:
    """The judges, and the scored outputs. `scorers` are by language."""
    judges: dict[str, Header] = {}
    parts = []
    for name, spec in specs.items():
        scorer = scorers[spec.language]
        scorer.judges = fit_judges({name: spec}, scorer, splits)
        judges.update(scorer.judges)
        scored = score_records(scorer, outputs[outputs["benchmark"] == name], [])
        parts.append(scorer.score(scored, further))
    return judges, pd.concat(parts)
