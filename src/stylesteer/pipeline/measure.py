"""One further score of a table's outputs. Adding one leaves the others as they are."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.base.storage import StrPath, read_frame, write_frame
from stylesteer.models.hub import Snapshot
from stylesteer.pipeline.config import CHRF, EvaluateMetric
from stylesteer.pipeline.specs import MeasureSpec
from stylesteer.scores.metrics import SENTENCE
from stylesteer.scores.references import overlap


def write_measure(
    spec: MeasureSpec, snapshots: Mapping[str, Snapshot], outputs: Iterable[StrPath], out: StrPath
) -> None:
    records = pd.concat(read_frame(path, "outputs")[0] for path in outputs)
    name, scores = measure(spec.scorer, snapshots, records)
    # A flagged row is its source, whose content would score full marks.
    scores = np.where(records["flagged"], np.nan, scores)
    write_frame(out, "measure", records[SENTENCE].assign(name=name, value=scores), {})


def measure(
    scorer: str | EvaluateMetric, snapshots: Mapping[str, Snapshot], records: pd.DataFrame
) -> tuple[str, Floats]:
    """The name of the score, and its value for each record."""
    sources, texts = records["input"].tolist(), records["output"].tolist()
    against_source = [[source] for source in sources]
    # Each kind of scorer imports its own slow libraries.
    if isinstance(scorer, EvaluateMetric):
        from stylesteer.scores.external import evaluate_scores

        human = scorer.against == "references"
        references = records["references"].tolist() if human else against_source
        return scorer.name, evaluate_scores(scorer, texts, references)
    if scorer == CHRF:
        return f"content:{CHRF}", 100 * overlap("chrf", texts, against_source)
    from stylesteer.scores.content import content_scores

    return f"content:{scorer}", 100 * content_scores(snapshots[scorer], sources, texts)
