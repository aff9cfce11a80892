"""Score each output of a group of methods."""

from collections.abc import Iterable, Mapping

import pandas as pd

from stylesteer.base.storage import Header, StrPath, read_frame, read_json, write_frame
from stylesteer.models.hub import Snapshot
from stylesteer.pipeline.judges import open_standard
from stylesteer.pipeline.specs import ScoreSpec
from stylesteer.scores.references import overlap
from stylesteer.scores.scorer import Scorer


def write_scores(
    spec: ScoreSpec,
    snapshots: Mapping[str, Snapshot],
    judges_file: StrPath,
    output_files: Iterable[StrPath],
    out: StrPath,
) -> None:
    frames, headers = zip(*(read_frame(path, "outputs") for path in output_files), strict=True)
    records = pd.concat(frames, ignore_index=True)
    judges = read_json(judges_file, "judges")["judges"]
    scored = score_records(spec.similarity, spec.perplexity, snapshots, judges, records)
    for metric in ("bleu", "chrf"):
        scored[metric] = overlap(metric, scored["output"].tolist(), scored["references"].tolist())

    scorers = {
        "similarity": snapshots[spec.similarity].identity,
        "perplexity": snapshots[spec.perplexity].identity,
    }
    summaries = {
        name: {key: value for key, value in judge.items() if key != "trained"}
        for name, judge in judges.items()
    }
    write_frame(out, "scores", scored, {**headers[0], "scorers": scorers, "judges": summaries})


def score_records(
    similarity: str,
    perplexity: str,
    snapshots: Mapping[str, Snapshot],
    judges: Mapping[str, Header],
    records: pd.DataFrame,
) -> pd.DataFrame:
    scorer = Scorer(snapshots[similarity], snapshots[perplexity])
    parts = [
        scorer.score(rows, open_standard(judges[benchmark], snapshots))
        for benchmark, rows in records.groupby("benchmark", sort=False)
    ]
    # A shard may have no references, and so no outputs of that control.
    return pd.concat(parts) if parts else records
