"""Rate anyone's outputs with a pack's judge, which shares nothing with its selector."""

import math
from collections.abc import Sequence

import pandas as pd

from stylesteer.models.hub import Snapshot, fetch
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.models import pinned
from stylesteer.rewriting.packs.results import FLAG_SEPARATOR, GAVE_UP, Result
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.standard import further_scores
from stylesteer.scores.summary import means

_COLUMNS = ["input", "output", "style_probability", "hit", "similarity", "perplexity", "copied"]
_COLUMNS += ["flaw", "flagged", "joint", "moved"]


def score_results(contents: Contents, results: Sequence[Result], target: str) -> pd.DataFrame:
    records = pd.DataFrame(_record(each) for each in results).assign(target=target)
    known = {
        e["name"]: e for e in (*contents.models.values(), contents.judge.get("classifier")) if e
    }

    def snapshot(name: str) -> Snapshot:
        return pinned(known[name]) if name in known else fetch(name)

    similarity, perplexity = (contents.models[e]["name"] for e in ("similarity", "perplexity"))
    scored = Scorer(snapshot, similarity, perplexity, {"": contents.judge}).score_texts(records, "")
    return scored[[*_COLUMNS, *(score.column for score in further_scores())]]


def _record(result: Result) -> dict[str, object]:
    flags = result.flag.split(FLAG_SEPARATOR)
    return {
        "input": result.input,
        "output": result.output,
        "stop": "length" if "cut" in flags else "eos",
        "flagged": GAVE_UP in flags and result.input == result.output,
    }


def summary(scores: pd.DataFrame) -> dict[str, float | None]:
    found = means(scores, further_scores())
    return {name: None if math.isnan(value) else value for name, value in found.items()}
