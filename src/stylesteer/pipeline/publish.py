"""Copy a run's scores without their text, and build its tables again from the copy alone.

python -m stylesteer.pipeline.publish export results/open docs/results/open
python -m stylesteer.pipeline.publish rebuild docs/results/open results/published
"""

import shutil
import sys
from pathlib import Path

import typer
import yaml

from stylesteer.base.errors import UserError, explain
from stylesteer.base.storage import (
    Header,
    read_frame,
    read_header,
    read_json,
    write_frame,
    write_json,
    write_text,
)
from stylesteer.report.inputs import FORMATS
from stylesteer.report.targets import FIGURE_PATHS, TABLE_PATHS, TableSpec
from stylesteer.report.writing import write_metrics, write_table
from stylesteer.scores.judge import without_weights

# Of records, these and all columns of numbers are published. Any other may hold text.
_LABELS = {"model", "benchmark", "source", "target", "method", "split", "id", "stop", "flaw"}
_LABELS |= {"backbone", "architecture", "corpus", "store", "judged", "system", "against"}
_FRAMES = ("scores", "rated", "judged", "curves", "corpora")
_NUMBERS_ONLY = ("filters", "choices", "measures", "losses", "retrieval")
_PUBLISHABLE = {*_FRAMES, *_NUMBERS_ONLY, "judges", "model", "bases"}


def export(run: Path, copy: Path) -> None:
    """Add the tables that were built with the run's latest settings, but for those that show text
    or need activation statistics."""
    paths = sorted(run.glob("summaries/*.parquet"), key=lambda path: path.stat().st_mtime)
    if not (headers := [read_header(path, "table summary") for path in paths]):
        raise UserError(f"{run} has no tables. Build one there first.")
    settings = headers[-1]["settings"]
    if any(table["spec"]["settings"] != settings for table in _tables(copy).values()):
        raise UserError(
            f"{copy} already holds the scores of a run with other settings. Name another folder."
        )
    tables = {
        header["name"]: {"spec": header["spec"], "inputs": _inputs(header)}
        for header in headers
        if header["settings"] == settings and _publishable(header)
    }
    # Tables share most of their files.
    kinds = {
        name: kind
        for table in tables.values()
        for kind, names in table["inputs"].items()
        for name in names
    }
    for name, kind in kinds.items():
        _copy(kind, run / name, copy / name)
    for name, table in tables.items():
        write_json(copy / "tables" / f"{name}.json", "published table", table)
    config = yaml.safe_load((run / "config.yaml").read_bytes())
    chosen = {
        key: value
        for key, value in config.items()
        if key not in ("data_dir", "cluster", "plugins", "extra")
    }
    write_text(copy / "config.yaml", yaml.safe_dump(chosen, sort_keys=False, allow_unicode=True))


def rebuild(copy: Path, out: Path) -> None:
    """Write tables/, figures/ and metrics.csv, with no model and no corpus."""
    if not (tables := _tables(copy)):
        raise UserError(f"{copy} has no published tables.")
    places = TABLE_PATHS | FIGURE_PATHS
    for name, table in tables.items():
        write_table(
            TableSpec.model_validate(table["spec"]),
            {kind: [copy / each for each in paths] for kind, paths in table["inputs"].items()},
            {kind: out / place.format(table=name) for kind, place in places.items()},
        )
    summaries = [out / places["summary"].format(table=name) for name in tables]
    write_metrics(summaries, out / "metrics.csv")


def _tables(copy: Path) -> dict[str, Header]:
    return {path.stem: read_json(path, "published table") for path in sorted(copy.glob("tables/*"))}


def _inputs(header: Header) -> dict[str, list[str]]:
    """By kind, without the results/<run>/ that a rule's inputs start with."""
    return {
        kind: [Path(*Path(path).parts[2:]).as_posix() for path in paths]
        for kind, paths in header["inputs"].items()
    }


def _publishable(header: Header) -> bool:
    kinds = {kind for kind, paths in header.get("inputs", {}).items() if paths}
    return (
        bool(kinds) and kinds <= _PUBLISHABLE and header["spec"]["target"].get("layout") != "cases"
    )


def _copy(kind: str, source: Path, target: Path) -> None:
    if kind in _FRAMES:
        frame, header = read_frame(source, FORMATS[kind])
        safe = {*_LABELS, *frame.select_dtypes(["number", "bool"])}
        columns = ["split", "subsets"] if kind == "corpora" else [e for e in frame if e in safe]
        write_frame(target, FORMATS[kind], frame[columns], header)
    elif kind == "judges":
        stored = read_json(source, "judges")
        write_json(target, "judges", stored | {"judges": without_weights(stored["judges"])})
    elif kind in ("model", "bases"):
        write_json(target, "model snapshot", read_json(source, "model snapshot") | {"path": ""})
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(export)
    app.command()(rebuild)
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
