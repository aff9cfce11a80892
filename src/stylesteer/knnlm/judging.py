"""Judge the style of each continuation, and measure its fluency."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.base.storage import StrPath, read_frame, write_frame
from stylesteer.models.environment import environment
from stylesteer.scores.form import continuation_flaw
from stylesteer.scores.judge import open_judge
from stylesteer.scores.per_sentence.fluency import fluency
from stylesteer.scores.scorer import Scorer


def fluencies(scorer: Scorer, records: pd.DataFrame, usual: float = 0) -> Floats:
    """Of each prompt with its continuation. An empty one earns nothing for its prompt."""
    doubts = scorer.doubts((records["input"] + records["output"]).tolist())
    return fluency(doubts, usual) * (records["flaw"] != "empty").to_numpy(bool)


def write_scores(scorer: Scorer, paths: Sequence[StrPath], out: StrPath) -> None:
    frames = (read_frame(path, "continuations")[0] for path in paths)
    records = pd.concat(frames, ignore_index=True)
    records["flaw"] = [*map(continuation_flaw, records["input"], records["output"])]
    for corpus, rows in records.groupby("corpus"):
        first, second = scorer.judges[corpus]["ceilings"]
        # Without the prompt, which has a style of its own.
        judge = open_judge(scorer.judges[corpus], scorer.snapshot)
        judged = np.where(judge.probability(rows["output"].tolist(), first) > 0.5, first, second)
        records.loc[rows.index, "judged"] = np.where(rows["flaw"] == "empty", "", judged)
        usual = max(scorer.judges[corpus].get("doubts", {}).values(), default=0)
        records.loc[rows.index, "fluency"] = fluencies(scorer, rows, usual)
    records["perplexity"] = scorer.perplexities((records["input"] + records["output"]).tolist())
    header = {"perplexity": scorer.snapshot(scorer.perplexity).identity}
    write_frame(out, "continuation scores", records, header | {"scored_with": environment()})
