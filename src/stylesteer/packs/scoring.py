"""Rate anyone's outputs with a pack's judge, which shares nothing with its selector."""

import logging
import math
from collections.abc import Mapping, Sequence
from functools import cache

import pandas as pd

from stylesteer.base.language_names import ENGLISH, UNDETERMINED, name_of
from stylesteer.base.languages import language_of
from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot, fetch
from stylesteer.packs.contents import Contents
from stylesteer.packs.models import pinned
from stylesteer.packs.results import Result, as_record
from stylesteer.packs.settings import LearnSettings
from stylesteer.scores.scorer import MULTILINGUAL, ROLES, Scorer, available_models
from stylesteer.scores.standard import MAIN_SCORES, further_scores
from stylesteer.scores.summary import means

log = logging.getLogger(__name__)

_COLUMNS = ["input", "output", "style_probability", "hit", "similarity", "perplexity", "copied"]
_COLUMNS += ["flaw", "flagged", "joint", "moved", "meaning", "fluency", "faithful"]


def scorer_of(contents: Contents, judges: Mapping[str, Header]) -> Scorer:
    """`judges` are by style."""
    parts = (judge.get(part) for judge in judges.values() for part in ("classifier", "encoder"))
    identities = *contents.models.values(), *parts
    known = {each["name"]: each for each in identities if each}

    @cache
    def snapshot(name: str) -> Snapshot:
        return pinned(known[name]) if name in known else fetch(name)

    names = {role: contents.models[role]["name"] for role in ROLES if role in contents.models}
    if not (language := next(iter(judges.values())).get("language")):
        language = _unstated_language(contents)
        if language != ENGLISH:  # It was learnt with the English defaults, unasked.
            names = {role: e for role, e in names.items() if e != getattr(LearnSettings(), role)}
            dropped = () if "similarity" in names else ("encoder",)
            stated: Header = {"language": language}
            stated |= {} if "perplexity" in names else {"ceilings": dict.fromkeys(judges)}
            judges = {
                style: {key: judge[key] for key in judge.keys() - dropped} | stated
                for style, judge in judges.items()
            }
    names = names if language == ENGLISH else MULTILINGUAL | names
    scorer = Scorer(snapshot, judges=judges, **names | available_models(names, snapshot))
    left_out = [each.label for each in MAIN_SCORES if each.lacks(scorer.names)]
    if left_out and language != ENGLISH:
        log.warning(
            "Left out, since the pack has no model for them in %s: %s.",
            name_of(language),
            ", ".join(left_out),
        )
    return scorer


def _unstated_language(contents: Contents) -> str:
    if examples := contents.style_model.examples:
        return language_of(examples)
    first, *others = listed = contents.settings.get("languages") or [ENGLISH]
    return ENGLISH if ENGLISH in listed else UNDETERMINED if others else first


def score_results(scorer: Scorer, results: Sequence[Result], target: str) -> pd.DataFrame:
    records = pd.DataFrame(as_record(each) for each in results).assign(target=target)
    scored = scorer.score_texts(records, target)
    return scored[[*_COLUMNS, *(score.column for score in further_scores())]]


def summary(scores: pd.DataFrame) -> dict[str, float | None]:
    found = means(scores, further_scores())
    return {name: None if math.isnan(value) else value for name, value in found.items()}
