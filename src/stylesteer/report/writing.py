"""Write a table in all its formats, and gather the figures of all tables in metrics.csv."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from stylesteer.base.storage import (
    Inputs,
    Outputs,
    StrPath,
    read_frame,
    read_header,
    write_frame,
    write_text,
)
from stylesteer.report import plots
from stylesteer.report.analysis import PLACE, widen
from stylesteer.report.formats import to_csv, to_markdown
from stylesteer.report.inputs import TableInputs
from stylesteer.report.latex import to_latex
from stylesteer.report.layouts import build
from stylesteer.report.scope import scope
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
    shown["scope"] = scope(opened)
    header = {"name": spec.name, "settings": spec.settings, "table": shown}
    header["spec"] = spec.model_dump(mode="json", exclude_defaults=True)
    header["inputs"] = {kind: [*map(str, paths)] for kind, paths in inputs.items()}
    write_frame(outputs["summary"], "table summary", _metrics(opened), header)


def current_summaries(requested: Sequence[StrPath]) -> list[Path]:
    """Those, and the run's other summaries that were built with the same settings."""
    paths = [*map(Path, requested)]
    others = sorted(set(paths[0].parent.glob("*.parquet")) - set(paths))
    settings = {e: read_header(e, "table summary")["settings"] for e in (paths[0], *others)}
    return paths + [each for each in others if settings[each] == settings[paths[0]]]


def write_metrics(summaries: Sequence[StrPath], out: StrPath) -> None:
    current = [read_frame(path, "table summary")[0] for path in current_summaries(summaries)]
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
