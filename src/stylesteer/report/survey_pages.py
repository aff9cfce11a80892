"""Write a page for each rater, and apart from them the key."""

from pathlib import Path

import pandas as pd

from stylesteer.base.settings import limit
from stylesteer.base.storage import StrPath, digest, replacing, write_frame, write_text
from stylesteer.knnlm.pairs import pairs
from stylesteer.knnlm.settings import Survey
from stylesteer.knnlm.survey import deal, items
from stylesteer.report.page import template


def write_survey(
    records: pd.DataFrame,
    settings: Survey,
    descriptions: dict[str, dict[str, str]],  # by corpus and style
    offensive: bool,
    seed: int,
    pages: StrPath,
    key: StrPath,
) -> None:
    ids = records.groupby(["corpus", "source"])["id"]
    shown_ids = ids.transform(lambda each: each.isin(each.unique()[limit(settings.prompts)]))
    records = records[shown_ids.to_numpy()]
    frame, ties = items(records, seed), int(pairs(records).eval("output == output_other").sum())
    # All that a page holds, so that its source gives nothing away either.
    shown = [
        {"item": row.item, "prompt": row.input, "A": row.A, "B": row.B}
        | {"style": descriptions[row.corpus][row.target]}
        for row in frame.itertuples()
    ]
    hands = deal(len(frame), settings.raters, settings.share, seed)
    with replacing(pages) as folder:
        for number, hand in enumerate(hands, 1):
            mine, rater = [shown[place] for place in hand], f"rater-{number:02d}"
            data = {"rater": rater, "survey": digest(mine), "items": mine}
            page = template("survey.html").render(data=data, offensive=offensive)
            write_text(folder / f"{rater}.html", page)
    frame["raters"] = pd.Series([place for hand in hands for place in hand]).value_counts()
    # People's answers cannot be made again, so their key must outlive any later run.
    for path in (Path(key).with_name("survey_keys") / f"{digest(shown)}.parquet", key):
        write_frame(path, "survey key", frame.fillna({"raters": 0}), {"ties": ties})
