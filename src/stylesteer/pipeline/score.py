"""Score each output of a group of methods."""

from collections.abc import Iterable, Mapping

import pandas as pd

from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.pipeline.judges import open_judge
from stylesteer.pipeline.snapshots import identity
from stylesteer.pipeline.specs import ScoreSpec
from stylesteer.scoring.perplexity import perplexities
from stylesteer.scoring.sentences import complete_scores
from stylesteer.scoring.similarity import Encoder
from stylesteer.storage import StrPath, read_frame, read_json, write_frame


def write_scores(
    spec: ScoreSpec,
    snapshots: Mapping[str, Snapshot],
    judges_file: StrPath,
    output_files: Iterable[StrPath],
    out: StrPath,
) -> None:
    frames, headers = zip(*(read_frame(path, "outputs") for path in output_files), strict=True)
    records = pd.concat(frames, ignore_index=True)
    inputs, outputs = records["input"].tolist(), records["output"].tolist()
    records["similarity"] = Encoder(snapshots[spec.similarity]).similarity(inputs, outputs)
    records["perplexity"] = perplexities(load(snapshots[spec.perplexity], "float32"), outputs)

    judges = read_json(judges_file, "judges")["judges"]
    for benchmark, rows in records.groupby("benchmark"):
        judge = open_judge(judges[benchmark], snapshots)
        for target, part in rows.groupby("target"):
            probability = judge.probability(part["output"].tolist(), target)
            records.loc[part.index, "style_probability"] = probability
            records.loc[part.index, "ceiling"] = judges[benchmark]["ceilings"][target]

    scorers = {
        "similarity": identity(snapshots[spec.similarity]),
        "perplexity": identity(snapshots[spec.perplexity]),
    }
    summaries = {
        name: {key: value for key, value in judge.items() if key != "trained"}
        for name, judge in judges.items()
    }
    header = {**headers[0], "scorers": scorers, "judges": summaries}
    write_frame(out, "scores", complete_scores(records), header)
