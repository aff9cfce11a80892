"""Made-up scores, and the tables and the report that a run would make of them."""

from itertools import product

import numpy as np
import pandas as pd
from runs import LIBRARY, preset

from stylesteer.base.storage import read_header, write_frame, write_json
from stylesteer.pipeline import params
from stylesteer.pipeline.plan import Plan
from stylesteer.report.effects import effects
from stylesteer.report.page import render
from stylesteer.report.targets import FIGURE_PATHS, TABLE_PATHS
from stylesteer.report.writing import write_table
from stylesteer.scores.scorer import ROLES
from stylesteer.scores.standard import STANDARD
from stylesteer.scores.summary import first_seed

MODELS = ["org/small-135M", "org/large-1.7B"]
PLAN = Plan(preset("config") | {"models": MODELS}, LIBRARY)
DIRECTIONS = [each for benchmark in PLAN.benchmarks.values() for each in benchmark.directions]
_SCORERS = {role: {"name": role, "revision": "0"} for role in ROLES}
_HEADER = {"scorers": _SCORERS, "judges": {}}


def scored(methods, count, hits=None, empty=(), directions=DIRECTIONS, model=MODELS[0], seed=0):
    """A method hits 40% of the time, unless it is in `hits`. Those in `empty` write nothing."""
    rows = pd.DataFrame(
        [(*direction, *rest) for direction, *rest in product(directions, methods, range(count))],
        columns=["benchmark", "source", "target", "method", "id"],
    )
    random = np.random.default_rng([seed, len(model)])

    def draw():
        return pd.Series(random.random(len(rows)))

    blank, text = rows["method"].isin(empty), rows["source"] + " text " + rows["id"].astype(str)
    hit = (draw() < rows["method"].map(hits or {}).astype(float).fillna(0.4)) & ~blank
    flaw = np.where(blank, "empty", np.where(draw() < 0.1, "loop", ""))
    moved, meaning = draw() < 0.9, 0.5 + draw() / 2
    earned = meaning * (hit & moved & (flaw == ""))
    rows = rows.assign(
        **{score.column: draw() for score in STANDARD.values()}, model=model, seed=seed, k=1
    )
    return rows.assign(
        id=text,
        input=text,
        output=(rows["method"] + " rewrote " + text).mask(blank, ""),
        perplexity=(20 + 50 * draw()).mask(blank),
        copied=(draw() < 0.2) & ~blank,
        **{"hit": hit, "moved": moved, "flaw": flaw, "flagged": False, "stop": "answer"},
        **{"meaning": meaning, "faithful": earned, "joint": earned, "mask_size": 1},
    )


def report(folder, records, targets):
    """Writes the targets' files and report.html, whose path it returns."""
    models, tables = records["model"].unique(), {}
    for place, model in enumerate(models):
        own = records[records["model"] == model]
        write_frame(folder / f"{place}.parquet", "scores", own, _HEADER)
        write_json(folder / f"{place}.json", "model snapshot", {"name": model, "revision": "0"})
    for name in targets:
        spec = params.table(PLAN, name)
        places = range(len(models)) if spec.target.model is None else [spec.target.model]
        ends = {"scores": "parquet", "model": "json"}
        inputs = {kind: [folder / f"{e}.{end}" for e in places] for kind, end in ends.items()}
        paths = (TABLE_PATHS | FIGURE_PATHS).items()
        outputs = {kind: folder / path.format(table=name) for kind, path in paths}
        write_table(spec, inputs, outputs)
        tables[name] = read_header(outputs["summary"], "table summary")["table"]
    first = records[records["model"] == models[0]]
    figures, gains = folder.glob("figures/*.png"), effects(first, 0, [])
    page = render("made-up", tables, figures, first_seed(first), PLAN.offensive, gains)
    (folder / "report.html").write_text(page, encoding="utf-8")
    return folder / "report.html"
