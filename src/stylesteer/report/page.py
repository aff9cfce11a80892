"""report.html: one page with everything in it, that opens offline."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from stylesteer.base.storage import Header, StrPath
from stylesteer.report.analysis import DIRECTION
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
    provenance: Header | None = None,
) -> str:
    """`offensive` names the benchmarks whose text is folded away."""
    notes = {note for table in tables.values() for note in table["notes"]}
    findings = [finding for table in tables.values() for finding in table["findings"]]
    images = {png.stem: base64.b64encode(png.read_bytes()).decode() for png in map(Path, figures)}
    return template("report.html").render(
        run=run,
        warning=SAMPLE_WARNING if SAMPLE_WARNING in notes else "",
        effects=effects,
        findings=findings,
        provenance=provenance,
        tables=tables,
        figures=images,
        methods=records["method"].unique().tolist(),
        directions=list(_directions(records, offensive)),
        shown=SENTENCES_SHOWN,
    )


def _output(row: Any) -> list[Any]:
    if row.flagged:
        return [row.method, row.output, False, "", "flagged"]
    name = "similarity" if pd.isna(getattr(row, "meaning", None)) else "meaning"
    content = f"{name} {100 * getattr(row, name):.0f}"
    return [row.method, row.output, bool(row.hit), content, row.flaw]


def _directions(records: pd.DataFrame, offensive: Sequence[str]) -> Iterator[dict[str, Any]]:
    for direction, rows in records.groupby(DIRECTION, sort=False):
        shown = rows[rows["id"].isin(rows["id"].unique()[:SENTENCES_SHOWN])]
        sentences = [
            {"input": each["input"].iloc[0], "outputs": [*map(_output, each.itertuples())]}
            for _, each in shown.groupby("id", sort=False)
        ]
        folded = direction[0] in offensive
        yield {"name": label(direction), "offensive": folded, "sentences": sentences}
