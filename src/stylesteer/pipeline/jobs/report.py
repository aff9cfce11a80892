"""Put a run's tables, figures and outputs on one page."""

import pandas as pd

from stylesteer.base.storage import Inputs, read_frame, read_header, write_text
from stylesteer.report.effects import effects
from stylesteer.report.page import render
from stylesteer.scores.summary import SENTENCE, first_seed


def write_report(
    run: str, offensive: list[str], seed: int, own_methods: list[str], inputs: Inputs, out: str
) -> None:
    headers = [read_header(path, "table summary") for path in inputs["summaries"]]
    frames = [read_frame(path, "scores")[0] for path in inputs["scores"]]
    records = first_seed(pd.concat(frames)) if frames else pd.DataFrame(columns=SENTENCE)
    tables = {header["name"]: header["table"] for header in headers}
    gains = effects(pd.concat(frames, ignore_index=True), seed, own_methods) if frames else None
    write_text(out, render(run, tables, inputs["figures"], records, offensive, gains))
