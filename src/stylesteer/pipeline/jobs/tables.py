"""Write a table in all its formats, and gather the figures of all tables in metrics.csv."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from stylesteer.base.storage import Inputs, Outputs, StrPath, read_frame, write_frame, write_text
from stylesteer.report import plots
from stylesteer.report.analysis import PLACE, widen
from stylesteer.report.formats import to_csv, to_markdown
from stylesteer.report.inputs import TableInputs
from stylesteer.report.latex import to_latex
from stylesteer.report.layouts import build
from stylesteer.report.targets import TableSpec
from stylesteer.scores.standard import MAIN_SCORES
from stylesteer.scores.summary import KEYS, metrics


def write_table(spec: TableSpec, inputs: Inputs, outputs: Outputs) -> None:
    opened = TableInputs(spec, inputs)
    table = build(opened)
    write_text(outputs["csv"], to_csv(table.data))
    write_text(outputs["markdown"], to_markdown(table))
    write_text(outputs["latex"], to_latex(table, spec.name))
    if table.figure:
        plots.save(table.figure, outputs["png"], outputs["svg"])
    shown = {key: getattr(table, key) for key in ("title", "notes", "findings", "maps")}
    shown["blocks"] = [asdict(block) for block in table.blocks]
    header = {"name": spec.name, "settings": spec.settings, "table": shown}
    header["spec"] = spec.model_dump(mode="json", exclude_defaults=True)
    header["inputs"] = {kind: [*map(str, paths)] for kind, paths in inputs.items()}
    write_frame(outputs["summary"], "table summary", _metrics(opened), header)


def write_metrics(inputs: Inputs, out: StrPath) -> None:
    """The rows of the requested tables, and of others that were built with the same settings."""
    paths = [*map(Path, inputs["summaries"])]
    paths += sorted(set(paths[0].parent.glob("*.parquet")) - set(paths))
    stored = [read_frame(path, "table summary") for path in paths]
    current = [rows for rows, header in stored if header["settings"] == stored[0][1]["settings"]]
    frame = pd.concat([rows for rows in current if len(rows)] or current)
    write_text(out, to_csv(frame.groupby(KEYS, as_index=False).first()))


def _metrics(inputs: TableInputs) -> pd.DataFrame:
    """Of the test sentences only, and of outputs as they were made."""
    main = [score.name for score in MAIN_SCORES]
    if not inputs.target.methods or inputs.target.layout == "leaderboard":
        return pd.DataFrame(columns=[*KEYS, "n", *main])
    if len(models := inputs.records["model"].unique()) > 1:
        return pd.concat(_metrics(inputs.where("model", name)) for name in models)
    bounds = widen({e: inputs.analyse(e) for e in (*main, "bleu", "chrf", *inputs.measures)})
    return metrics(inputs.records).merge(bounds.drop(columns=main, errors="ignore"), on=PLACE)
