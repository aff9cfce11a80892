"""Score each output of a group of methods."""

from collections.abc import Sequence

import pandas as pd

from stylesteer.base.storage import Inputs, read_frame, read_json, write_frame
from stylesteer.models import encoder  # noqa: F401 (its import is part of start-up)
from stylesteer.models.snapshots import read_snapshots
from stylesteer.scores.judge import without_weights
from stylesteer.scores.score import NamedScore, Score
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.standard import STANDARD


def write_scores(
    further: list[NamedScore], similarity: str, perplexity: str, inputs: Inputs, out: str
) -> None:
    frames, headers = zip(*(read_frame(path, "outputs") for path in inputs["outputs"]), strict=True)
    snapshots = read_snapshots(inputs["models"])
    judges = read_json(inputs["judges"][0], "judges")["judges"]
    scorer = Scorer(snapshots.__getitem__, similarity, perplexity, judges)
    scored = score_records(scorer, pd.concat(frames, ignore_index=True), further)

    roles = {"similarity": similarity, "perplexity": perplexity}
    header = {"scorers": {role: snapshots[name].identity for role, name in roles.items()}}
    write_frame(out, "scores", scored, headers[0] | header | {"judges": without_weights(judges)})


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
