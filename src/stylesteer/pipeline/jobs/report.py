"""Put a run's tables, figures and outputs on one page."""

import pandas as pd

from stylesteer.base.storage import Inputs, read_frame, read_header, write_text
from stylesteer.report.page import render
from stylesteer.scores.summary import SENTENCE, first_seed


def write_report(run: str, offensive: list[str], inputs: Inputs, out: str) -> None:
    headers = [read_header(path, "table summary") for path in inputs["summaries"]]
    frames = [read_frame(path, "scores")[0] for path in inputs["scores"]]
    records = first_seed(pd.concat(frames)) if frames else pd.DataFrame(columns=SENTENCE)
    tables = {header["name"]: header["table"] for header in headers}
    write_text(out, render(run, tables, inputs["figures"], records, offensive))
