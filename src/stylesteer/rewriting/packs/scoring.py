"""Rate anyone's outputs with a pack's judge, which shares nothing with its selector."""

import math
from collections.abc import Sequence

import pandas as pd

from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.models import pinned
from stylesteer.rewriting.packs.results import GAVE_UP, Result
from stylesteer.scores.judge import TrainedJudge
from stylesteer.scores.metrics import means
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.sentences import Standard

_COLUMNS = ["input", "output", "style_probability", "hit", "similarity", "perplexity", "copied"]
_COLUMNS += ["flaw", "flagged", "joint", "moved"]


def score_results(contents: Contents, results: Sequence[Result], target: int) -> pd.DataFrame:
    records = pd.DataFrame(map(vars, results)).assign(stop="eos", target=contents.styles[target])
    gave_up = records["flag"].str.contains(GAVE_UP, regex=False)
    records["flagged"] = gave_up & (records["input"] == records["output"])
    standard = Standard(
        TrainedJudge(**contents.judge), dict(zip(contents.styles, contents.ceilings, strict=True))
    )
    scorer = Scorer(pinned(contents.models["similarity"]), pinned(contents.models["perplexity"]))
    return scorer.score(records, standard)[_COLUMNS]


def summary(scores: pd.DataFrame) -> dict[str, float | None]:
    return {name: None if math.isnan(value) else value for name, value in means(scores).items()}
