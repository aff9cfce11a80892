"""Write a table in all its formats, and gather the figures of all tables in metrics.csv."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from stylesteer.base.storage import StrPath, read_frame, write_frame, write_text
from stylesteer.pipeline.specs import TableSpec
from stylesteer.report import plots
from stylesteer.report.analysis import PLACE, analyse, widen
from stylesteer.report.evidence import Evidence
from stylesteer.report.formats import to_csv, to_latex, to_markdown
from stylesteer.report.knn.evidence import KnnEvidence
from stylesteer.report.knn.layouts import build as build_knn
from stylesteer.report.layouts import build
from stylesteer.scores.metrics import KEYS, MAIN_SCORES, metrics


def write_table(
    spec: TableSpec, inputs: Mapping[str, Sequence[StrPath]], outputs: Mapping[str, StrPath]
) -> None:
    evidence = Evidence(spec, inputs)
    table = build_knn(KnnEvidence(spec, inputs)) if spec.knn else build(evidence)
    write_text(outputs["csv"], to_csv(table.data))
    write_text(outputs["markdown"], to_markdown(table))
    write_text(outputs["latex"], to_latex(table))
    if table.figure:
        plots.save(table.figure, outputs["png"], outputs["svg"])
    shown = {"title": table.title, "notes": table.notes, "findings": table.findings}
    shown["blocks"] = [asdict(block) for block in table.blocks]  # type: ignore[misc]
    header = {"name": spec.name, "settings": spec.settings, "table": shown}
    header["spec"] = spec.model_dump(mode="json", exclude_defaults=True)
    header["inputs"] = {kind: [*map(str, paths)] for kind, paths in inputs.items()}
    write_frame(outputs["summary"], "table summary", _metrics(evidence), header)


def write_metrics(requested: Iterable[StrPath], out: StrPath) -> None:
    """The rows of the requested tables, and of others that were built with the same settings."""
    paths = [*map(Path, requested)]
    paths += sorted(set(paths[0].parent.glob("*.parquet")) - set(paths))
    stored = [read_frame(path, "table summary") for path in paths]
    current = [rows for rows, header in stored if header["settings"] == stored[0][1]["settings"]]
    frame = pd.concat([rows for rows in current if len(rows)] or current)
    write_text(out, to_csv(frame.groupby(KEYS, as_index=False).first()))


def _metrics(evidence: Evidence) -> pd.DataFrame:
    """Of the test sentences only."""
    if not evidence.target.methods:
        return pd.DataFrame(columns=[*KEYS, "n", *MAIN_SCORES])
    records, scores = evidence.records, (*MAIN_SCORES, "bleu", "chrf", *evidence.measures)
    bounds = widen({score: analyse(records, score, None, evidence.spec.seed) for score in scores})
    return metrics(records).merge(bounds.drop(columns=list(MAIN_SCORES), errors="ignore"), on=PLACE)
