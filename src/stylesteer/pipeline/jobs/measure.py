"""One further score of a table's outputs. Adding one leaves the others as they are."""

import pandas as pd

from stylesteer.base.storage import Inputs, read_frame, read_json, write_frame
from stylesteer.models.snapshots import read_snapshots
from stylesteer.scores.score import NamedScore
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.summary import SENTENCE, with_seeds


def write_measure(
    score: NamedScore, similarity: str, perplexity: str, inputs: Inputs, out: str
) -> None:
    frames = (with_seeds(read_frame(path, "scores")[0]) for path in inputs["scores"])
    records = pd.concat([each for each in frames if len(each)], ignore_index=True)
    judges = {k: v for p in inputs["judges"] for k, v in read_json(p, "judges")["judges"].items()}
    scorer = Scorer(read_snapshots(inputs["models"]).__getitem__, similarity, perplexity, judges)
    values = score.values(scorer.score(records, [score]))
    write_frame(out, "measure", records[SENTENCE].assign(name=score.label, value=values), {})
