"""Write a page for each rater, and apart from them the key."""

from pathlib import Path

import pandas as pd

from stylesteer.base.settings import CountOrAll, limit
from stylesteer.base.storage import (
    Inputs,
    Outputs,
    StrPath,
    digest,
    read_frame,
    replacing,
    write_frame,
    write_text,
)
from stylesteer.knnlm.pairs import pairs
from stylesteer.knnlm.survey import deal, items
from stylesteer.report.page import template


def write_survey(
    raters: int,
    share: float,
    descriptions: dict[str, dict[str, str]],  # by corpus and style
    offensive: bool,
    seed: int,
    archive: StrPath,
    inputs: Inputs,
    outputs: Outputs,
    prompts: CountOrAll = "all",
) -> None:
    records = pd.concat(read_frame(path, "continuations")[0] for path in inputs["continuations"])
    ids = records.groupby(["corpus", "source"])["id"]
    records = records[
        ids.transform(lambda each: each.isin(each.unique()[limit(prompts)])).to_numpy()
    ]
    frame, ties = (
        items(records, seed),
        int(pairs(records).eval("output == output_other").sum()),
    )
    # All that a page holds, so that its source gives nothing away either.
    shown = [
        {"item": row.item, "prompt": row.input, "A": row.A, "B": row.B}
        | {"style": descriptions[row.corpus][row.target]}
        for row in frame.itertuples()
    ]
    hands = deal(len(frame), raters, share, seed)
    with replacing(outputs["pages"]) as folder:
        for number, hand in enumerate(hands, 1):
            mine, rater = [shown[place] for place in hand], f"rater-{number:02d}"
            data = {"rater": rater, "survey": digest(mine), "items": mine}
            write_text(
                folder / f"{rater}.html",
                template("survey.html").render(data=data, offensive=offensive),
            )
    frame["raters"] = pd.Series([place for hand in hands for place in hand]).value_counts()
    # People's answers cannot be made again, so their key must outlive any later run.
    for path in (Path(archive, f"{digest(shown)}.parquet"), outputs["key"]):
        write_frame(path, "survey key", frame.fillna({"raters": 0}), {"ties": ties})
