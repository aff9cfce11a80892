"""Score a run's records with the models and judges that the run has stored."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from stylesteer.base.language_names import ENGLISH
from stylesteer.base.storage import Header, Inputs, read_json, write_frame
from stylesteer.base.versions import VERSIONS
from stylesteer.models.environment import environment
from stylesteer.models.snapshots import read_snapshots
from stylesteer.scores.judge import without_weights
from stylesteer.scores.score import Score
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.standard import STANDARD


def open_scorer(scorers: Mapping[str, str], inputs: Inputs) -> Scorer:
    """`scorers` has the names of the models, by role."""
    stored = (read_json(path, "judges")["judges"] for path in inputs.get("judges", ()))
    judges = {name: judge for each in stored for name, judge in each.items()}
    return Scorer(read_snapshots(inputs["models"]).__getitem__, judges=judges, **scorers)


def open_scorers(scorers: Mapping[str, Any], inputs: Inputs) -> dict[str, Scorer]:
    """By language. `scorers` has the English models by role, and the others under a language."""
    others = {key: each for key, each in scorers.items() if isinstance(each, Mapping)}
    english = {role: name for role, name in scorers.items() if role not in others}
    return {key: open_scorer(each, inputs) for key, each in {ENGLISH: english, **others}.items()}


def by_language(
    scorers: Mapping[str, Scorer], records: pd.DataFrame
) -> list[tuple[Scorer, pd.DataFrame]]:
    languages = records["benchmark"].map(scorers[ENGLISH].language)
    return [(scorers[language], rows) for language, rows in records.groupby(languages, sort=False)]


def write_scored(
    out: str,
    kind: str,
    scored: pd.DataFrame,
    header: Header,
    scorer: Scorer,
    judges: Mapping[str, Header],
) -> None:
    models = {role: scorer.snapshot(name).identity for role, name in scorer.names.items()}
    own = {"scorers": models, "judges": without_weights(judges), "scored_with": environment()}
    write_frame(out, kind, scored, header | own | {"scores_version": VERSIONS["scores"]})


def score_records(scorer: Scorer, records: pd.DataFrame, further: Sequence[Score]) -> pd.DataFrame:
    # A benchmark at a time, so that the last bits of its scores do not depend on the sharding.
    parts = [
        scorer.score(rows, [*STANDARD.values(), *further])
        for _, rows in records.groupby("benchmark", sort=False)
    ]
    # A shard may have no references, and so no outputs of that control.
    if not parts:
        return records
    scored = pd.concat(parts)
    return scored.assign(**{each.label: each.values(scored) for each in further})
