"""Choose k for each direction, from scores on validation."""

from collections.abc import Iterable

import pandas as pd

from stylesteer.base.storage import StrPath, read_frame, read_json, write_json
from stylesteer.models.hub import Snapshot
from stylesteer.models.snapshots import check_made_by
from stylesteer.pipeline.specs import ChooseSpec
from stylesteer.scores.metrics import metrics

Chosen = dict[tuple[str, str, str], int]  # by selector, benchmark and source style


def best_k(sweep: pd.DataFrame, by: str) -> pd.DataFrame:
    """The best row of `metrics` for each direction; ties go to the smaller k."""
    # Rounded, so that the last bits of equal outputs' scores do not break a tie.
    ranked = sweep.assign(rank=-sweep[by].round(4)).sort_values(["rank", "k"], kind="stable")
    return ranked.drop_duplicates(["benchmark", "source"]).sort_index()


def write_choice(spec: ChooseSpec, selector: str, scores: StrPath, out: StrPath) -> None:
    records, header = read_frame(scores, "scores")
    best = best_k(metrics(records), spec.by)[["benchmark", "source", "k"]].to_dict("records")
    choice = {"model": header["model"], "selector": selector, "by": spec.by, "directions": best}
    write_json(out, "chosen k", choice)


def read_choices(paths: Iterable[StrPath], snapshot: Snapshot) -> Chosen:
    chosen = {}
    for path in paths:
        choice = read_json(path, "chosen k")
        check_made_by(snapshot, choice["model"], path)
        for row in choice["directions"]:
            chosen[choice["selector"], row["benchmark"], row["source"]] = row["k"]
    return chosen
