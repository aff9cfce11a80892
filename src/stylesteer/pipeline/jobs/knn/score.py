"""Judge the style of each continuation, and measure its fluency."""

import numpy as np
import pandas as pd

from stylesteer.base.storage import Inputs, Outputs, StrPath, read_frame, read_json, write_frame
from stylesteer.models.snapshots import read_snapshots
from stylesteer.pipeline.jobs.judges import JudgeSpec, write_judges
from stylesteer.scores.form import continuation_flaw
from stylesteer.scores.judge import open_judge
from stylesteer.scores.scorer import Scorer


def write_scores(
    judges: dict[str, JudgeSpec], perplexity: str, inputs: Inputs, outputs: Outputs
) -> None:
    scorer = write_judges(judges, perplexity, inputs, outputs["judges"])
    _score(scorer, judges, inputs, outputs["scores"])


def write_curve_scores(
    judges: dict[str, JudgeSpec], perplexity: str, inputs: Inputs, out: str
) -> None:
    """With the judges that `write_scores` trained."""
    scorer = Scorer(read_snapshots(inputs["models"]).__getitem__, perplexity=perplexity)
    scorer.judges = read_json(inputs["judges"][0], "judges")["judges"]
    _score(scorer, judges, inputs, out)


def _score(scorer: Scorer, judges: dict[str, JudgeSpec], inputs: Inputs, out: StrPath) -> None:
    frames = (read_frame(path, "continuations")[0] for path in inputs["continuations"])
    records = pd.concat(frames, ignore_index=True)
    records["flaw"] = [*map(continuation_flaw, records["input"], records["output"])]
    for corpus, rows in records.groupby("corpus"):
        first, second = judges[corpus].styles
        # Without the prompt, which has a style of its own.
        judge = open_judge(scorer.judges[corpus], scorer.snapshot)
        judged = np.where(judge.probability(rows["output"].tolist(), first) > 0.5, first, second)
        records.loc[rows.index, "judged"] = np.where(rows["flaw"] == "empty", "", judged)
    records["perplexity"] = scorer.perplexities((records["input"] + records["output"]).tolist())
    header = {"perplexity": scorer.snapshot(scorer.perplexity).identity}
    write_frame(out, "continuation scores", records, header)
