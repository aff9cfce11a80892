"""Put a run's tables, figures and outputs on one page."""

from collections.abc import Iterable

import pandas as pd

from stylesteer.base.storage import StrPath, read_frame, write_text
from stylesteer.pipeline.specs import ReportSpec
from stylesteer.report.page import render


def write_report(
    spec: ReportSpec,
    summaries: Iterable[StrPath],
    figures: Iterable[StrPath],
    scores: Iterable[StrPath],
    out: StrPath,
) -> None:
    headers = [read_frame(path, "table summary")[1] for path in summaries]
    records = pd.concat(read_frame(path, "scores")[0] for path in scores)
    tables = {header["name"]: header["table"] for header in headers}
    write_text(out, render(spec.run, tables, figures, records, spec.offensive))
