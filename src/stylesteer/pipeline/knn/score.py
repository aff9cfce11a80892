"""Judge the style of each continuation, and measure its fluency."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from stylesteer.base.storage import StrPath, read_frame, read_json, write_frame
from stylesteer.corpora.stored import Splits
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.models.perplexity import perplexities
from stylesteer.pipeline.judges import open_judge, write_judges
from stylesteer.pipeline.specs import JudgesSpec
from stylesteer.scores.form import words


def write_scores(
    spec: JudgesSpec,
    snapshots: Mapping[str, Snapshot],
    splits: Splits,
    continuations: Iterable[StrPath],
    judges: StrPath,
    scores: StrPath,
) -> None:
    write_judges(spec, snapshots, splits, judges)
    stored = read_json(judges, "judges")["judges"]
    records = pd.concat(
        (read_frame(path, "continuations")[0] for path in continuations), ignore_index=True
    )
    for corpus, rows in records.groupby("corpus"):
        first, second = spec.judges[corpus].styles
        # Without the prompt, which has a style of its own.
        probability = open_judge(stored[corpus], snapshots).probability(
            rows["output"].tolist(), first
        )
        judged = np.where(probability > 0.5, first, second)
        records.loc[rows.index, "judged"] = np.where(
            rows["output"].map(words).map(bool), judged, ""
        )
    whole = (records["input"] + records["output"]).tolist()
    records["perplexity"] = perplexities(load(snapshots[spec.perplexity], "float32"), whole)
    write_frame(
        scores, "continuation scores", records, {"perplexity": snapshots[spec.perplexity].identity}
    )
