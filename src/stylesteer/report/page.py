"""report.html: one page with everything in it, that opens offline."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from stylesteer.base.storage import Header, StrPath
from stylesteer.report.inputs import label
from stylesteer.report.signature import SAMPLE_WARNING

# Of each direction, which keeps the page of a full-size run to a few megabytes.
SENTENCES_SHOWN = 64


def template(name: str) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("stylesteer.report", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    ).get_template(name)


def render(
    run: str,
    tables: Mapping[str, Header],
    figures: Iterable[StrPath],
    records: pd.DataFrame,
    offensive: Sequence[str],
    effects: Mapping[str, Any] | None = None,
) -> str:
    """`offensive` names the benchmarks whose text is folded away."""
    notes = {note for table in tables.values() for note in table["notes"]}
    findings = (finding for table in tables.values() for finding in table["findings"])
    return template("report.html").render(
        run=run,
        warning=SAMPLE_WARNING if SAMPLE_WARNING in notes else "",
        effects=effects,
        # An earlier release stored a finding as one string.
        findings=[("", e, "") if isinstance(e, str) else e for e in findings],
        tables=tables,
        figures={
            Path(path).stem: base64.b64encode(Path(path).read_bytes()).decode() for path in figures
        },
        methods=records["method"].unique().tolist(),
        directions=_directions(records, offensive),
        shown=SENTENCES_SHOWN,
    )


def _content(row: Any) -> str:
    name = "similarity" if pd.isna(getattr(row, "meaning", None)) else "meaning"
    return f"{name} {100 * getattr(row, name):.0f}"


def _directions(records: pd.DataFrame, offensive: Sequence[str]) -> list[dict[str, Any]]:
    def outputs(rows: pd.DataFrame) -> list[list[Any]]:
        return [
            [row.method, row.output, False, "", "flagged"]
            if row.flagged
            else [row.method, row.output, bool(row.hit), _content(row), row.flaw]
            for row in rows.itertuples()
        ]

    directions = []
    for direction, rows in records.groupby(["benchmark", "source", "target"], sort=False):
        shown = rows[rows["id"].isin(rows["id"].unique()[:SENTENCES_SHOWN])]
        sentences = [
            {"input": each["input"].iloc[0], "outputs": outputs(each)}
            for _, each in shown.groupby("id", sort=False)
        ]
        directions.append(
            {
                "name": label(direction),
                "offensive": direction[0] in offensive,
                "sentences": sentences,
            }
        )
    return directions
