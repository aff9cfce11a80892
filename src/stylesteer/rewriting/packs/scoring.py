"""Rate anyone's outputs with a pack's judge, which shares nothing with its selector."""

import math
from collections.abc import Sequence
from functools import cache

import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.models.encoder import Embedder
from stylesteer.models.hub import Snapshot, fetch
from stylesteer.rewriting.opinions import opinions
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.models import pinned
from stylesteer.rewriting.packs.results import Result, as_record
from stylesteer.scores.scorer import ROLES, Scorer, meaning_models
from stylesteer.scores.standard import further_scores
from stylesteer.scores.summary import means

_COLUMNS = ["input", "output", "style_probability", "hit", "similarity", "perplexity", "copied"]
_COLUMNS += ["flaw", "flagged", "joint", "moved", "meaning", "faithful"]


def scorer_of(contents: Contents) -> Scorer:
    """It has a judge under the name of each style."""
    judges = {style: contents.judge_of(style) for style in contents.style_model.styles}
    parts = (judge.get(part) for judge in judges.values() for part in ("classifier", "encoder"))
    identities = *contents.models.values(), *parts
    known = {each["name"]: each for each in identities if each}

    @cache
    def snapshot(name: str) -> Snapshot:
        return pinned(known[name]) if name in known else fetch(name)

    if any(
        "opposite" not in judge for judge in judges.values()
    ):  # The pack is older than `meaning`.
        try:
            embed = Embedder(snapshot(contents.models["selector"]["name"]))
        except UserError:  # Scoring did not need the selector then, and must not now.
            embed = None
        opposite = bool(opinions(contents.style_model, embed))
        judges = {style: judge | {"opposite": opposite} for style, judge in judges.items()}
    names = {role: contents.models[role]["name"] for role in ROLES if role in contents.models}
    return Scorer(snapshot, judges=judges, **names | meaning_models(names, snapshot))


def score_results(scorer: Scorer, results: Sequence[Result], target: str) -> pd.DataFrame:
    records = pd.DataFrame(as_record(each) for each in results).assign(target=target)
    scored = scorer.score_texts(records, target)
    return scored[[*_COLUMNS, *(score.column for score in further_scores())]]


def summary(scores: pd.DataFrame) -> dict[str, float | None]:
    found = means(scores, further_scores())
    return {name: None if math.isnan(value) else value for name, value in found.items()}
