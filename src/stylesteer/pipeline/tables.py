"""Write a table in its three formats, and gather the figures of all tables in metrics.csv."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from stylesteer.pipeline.specs import TableSpec
from stylesteer.report.comparison import comparison
from stylesteer.report.evidence import Evidence
from stylesteer.report.formats import to_csv, to_latex, to_markdown
from stylesteer.scoring.metrics import KEYS
from stylesteer.storage import StrPath, read_frame, write_frame, write_text


def write_table(
    spec: TableSpec,
    score_files: Iterable[StrPath],
    csv: StrPath,
    markdown: StrPath,
    latex: StrPath,
    metrics: StrPath,
) -> None:
    evidence = Evidence(spec, [read_frame(path, "scores") for path in score_files])
    table = comparison(evidence)
    write_text(csv, to_csv(table.data))
    write_text(markdown, to_markdown(table))
    write_text(latex, to_latex(table))
    write_frame(metrics, "metrics", evidence.metrics, {"settings": spec.settings})


def write_metrics(requested: Iterable[StrPath], out: StrPath) -> None:
    """The rows of the requested tables, and of others that were built with the same settings."""
    paths = [*map(Path, requested)]
    paths += sorted(set(paths[0].parent.glob("*.parquet")) - set(paths))
    stored = [read_frame(path, "metrics") for path in paths]
    frame = pd.concat(rows for rows, header in stored if header == stored[0][1])
    write_text(out, to_csv(frame.drop_duplicates(KEYS).sort_values(KEYS)))
