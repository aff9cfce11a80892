"""Judge the style of each continuation, and measure its fluency."""

import numpy as np
import pandas as pd

from stylesteer.base.storage import Inputs, Outputs, read_frame, write_frame
from stylesteer.pipeline.jobs.judges import JudgeSpec, write_judges
from stylesteer.scores.form import words
from stylesteer.scores.judge import open_judge


def write_scores(
    judges: dict[str, JudgeSpec], perplexity: str, inputs: Inputs, outputs: Outputs
) -> None:
    scorer = write_judges(judges, perplexity, inputs, outputs["judges"])
    frames = (read_frame(path, "continuations")[0] for path in inputs["continuations"])
    records = pd.concat(frames, ignore_index=True)
    for corpus, rows in records.groupby("corpus"):
        first, second = judges[corpus].styles
        # Without the prompt, which has a style of its own.
        judge, texts = open_judge(scorer.judges[corpus], scorer.snapshot), rows["output"]
        judged = np.where(judge.probability(texts.tolist(), first) > 0.5, first, second)
        records.loc[rows.index, "judged"] = np.where(texts.map(words).map(bool), judged, "")
    records["perplexity"] = scorer.perplexities((records["input"] + records["output"]).tolist())
    header = {"perplexity": scorer.snapshot(perplexity).identity}
    write_frame(outputs["scores"], "continuation scores", records, header)
