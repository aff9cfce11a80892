"""One further score of a table's outputs. Adding one leaves the others as they are."""

import pandas as pd

from stylesteer.base.storage import Inputs, read_frame, write_frame
from stylesteer.pipeline.jobs.score import open_scorer
from stylesteer.scores.score import NamedScore
from stylesteer.scores.summary import SENTENCE, with_seeds


def write_measure(score: NamedScore, scorers: dict[str, str], inputs: Inputs, out: str) -> None:
    frames = (with_seeds(read_frame(path, "scores")[0]) for path in inputs["scores"])
    records = pd.concat([each for each in frames if len(each)], ignore_index=True)
    values = score.values(open_scorer(scorers, inputs).score(records, [score]))
    write_frame(out, "measure", records[SENTENCE].assign(name=score.label, value=values), {})
