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
from stylesteer.report.table import Finding
from stylesteer.report.verdicts import CONTRADICTED, HOLDS, MEANINGS, NO_VERDICT, UNDECIDED
from stylesteer.scores.outcome import OUTCOME_NOTE, outcome, reasons

# Of each direction, which keeps the page of a full-size run to a few megabytes.
SENTENCES_SHOWN = 64
_ORDER = {HOLDS: 0, CONTRADICTED: 1, UNDECIDED: 2, NO_VERDICT: 3}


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
    findings = [(name, Finding(*e)) for name, table in tables.items() for e in table["findings"]]
    findings.sort(key=lambda each: _ORDER.get(each[1].verdict, len(_ORDER)))
    images = {png.stem: base64.b64encode(png.read_bytes()).decode() for png in map(Path, figures)}
    return template("report.html").render(
        run=run,
        warning=SAMPLE_WARNING if SAMPLE_WARNING in notes else "",
        papers={paper: _measured(tables, paper) for paper in ("sneuron", "knn")},
        effects=effects,
        evidence=_evidence(tables, effects) if effects else {},
        meanings=MEANINGS,
        outcome_note=OUTCOME_NOTE,
        findings=findings,
        provenance=provenance,
        tables=tables,
        figures=images,
        methods=records["method"].unique().tolist(),
        model=records["model"].iloc[0] if len(records) else "",
        directions=list(_directions(records, offensive)),
        shown=SENTENCES_SHOWN,
    )


def _measured(tables: Mapping[str, Header], paper: str) -> dict[str, list[str]]:
    """The models and the amounts of text in a paper's tables."""
    scopes = [e for table in tables.values() if (e := table.get("scope", {})).get("paper") == paper]
    return {
        "models": [*dict.fromkeys(model for each in scopes for model in each["models"])],
        "sizes": [*dict.fromkeys(each["size"] for each in scopes if each["size"])],
    }


def _evidence(tables: Mapping[str, Header], effects: Mapping[str, Any]) -> dict[str, str]:
    """For each method, the id of the first block that has its figure of the chart."""
    found: dict[str, str] = {}
    for name, table in tables.items():
        if table.get("scope", {}).get("models") != [effects["model"]]:
            continue
        for place, block in enumerate(table["blocks"]):
            if block["title"] == effects["title"] and "prompt" in block["columns"]:
                found = dict.fromkeys(block["columns"][1:], f"block-{name}-{place}") | found
    return found


def _output(record: Mapping[str, Any]) -> list[Any]:
    return [record["method"], record["output"], outcome(record), reasons(record)]


def _directions(records: pd.DataFrame, offensive: Sequence[str]) -> Iterator[dict[str, Any]]:
    for direction, rows in records.groupby(DIRECTION, sort=False):
        shown = rows[rows["id"].isin(rows["id"].unique()[:SENTENCES_SHOWN])]
        sentences: dict[str, dict[str, Any]] = {}
        for record in shown.to_dict("records"):
            sentence = sentences.setdefault(record["id"], {"input": record["input"], "outputs": []})
            sentence["outputs"].append(_output(record))
        folded = direction[0] in offensive
        yield {"name": label(direction), "offensive": folded, "sentences": [*sentences.values()]}
