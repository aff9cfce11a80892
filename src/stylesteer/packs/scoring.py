"""Rate anyone's outputs with a pack's judge, which shares nothing with its selector."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

import pandas as pd

from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot, fetch
from stylesteer.packs.contents import Contents
from stylesteer.packs.models import pinned
from stylesteer.packs.results import Result, as_record
from stylesteer.scores.scorer import ROLES, Scorer, meaning_models
from stylesteer.scores.standard import further_scores
from stylesteer.scores.summary import means

_COLUMNS = ["input", "output", "style_probability", "hit", "similarity", "perplexity", "copied"]
_COLUMNS += ["flaw", "flagged", "joint", "moved", "meaning", "faithful"]


def scorer_of(contents: Contents, judges: Mapping[str, Header]) -> Scorer:
    """`judges` are by style."""
    parts = (judge.get(part) for judge in judges.values() for part in ("classifier", "encoder"))
    identities = *contents.models.values(), *parts
    known = {each["name"]: each for each in identities if each}

    @cache
    def snapshot(name: str) -> Snapshot:
        return pinned(known[name]) if name in known else fetch(name)

    names = {role: contents.models[role]["name"] for role in ROLES if role in contents.models}
    return Scorer(snapshot, judges=judges, **names | meaning_models(names, snapshot))


def score_results(scorer: Scorer, results: Sequence[Result], target: str) -> pd.DataFrame:
    records = pd.DataFrame(as_record(each) for each in results).assign(target=target)
    scored = scorer.score_texts(records, target)
    return scored[[*_COLUMNS, *(score.column for score in further_scores())]]


def summary(scores: pd.DataFrame) -> dict[str, float | None]:
    found = means(scores, further_scores())
    return {name: None if math.isnan(value) else value for name, value in found.items()}
