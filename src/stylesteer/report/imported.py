"""The records of what someone else's system made of the test sentences."""

import logging
import math
from collections.abc import Iterator, Mapping

import pandas as pd

from stylesteer.corpora.outputs import matching_rows
from stylesteer.corpora.stored import Splits
from stylesteer.packs.results import Result, as_record
from stylesteer.rewriting.records import Record, RecordsSpec

log = logging.getLogger(__name__)

_UNKNOWN_COST = {"tokens": math.nan, "candidates": 0}
_SHOWN = 10


def imported_records(
    spec: RecordsSpec, splits: Splits, tables: Mapping[str, pd.DataFrame]
) -> list[Record]:
    """`tables` are by method. A sentence with no row gets an empty output, which is a miss."""
    blanks = [record for each in spec.directions for _, record in spec.blank_records(splits, each)]
    everyone, records = pd.DataFrame(blanks), []
    for name, rows in everyone.groupby("method", sort=False):
        own = [*_answered(rows, tables[name], splits.test_sentences())]
        missing = [each["input"] for each in own if each["stop"] == "missing"]
        _warn(f"{name} has no row for these sentences, which count as misses", missing)
        unclear = [each["input"] for each in own if each.pop("unclear")]
        _warn(f"{name} has different outputs for these sentences, and the first counts", unclear)
        records += own
    return records


def _answered(
    blanks: pd.DataFrame, table: pd.DataFrame, sentences: pd.DataFrame
) -> Iterator[Record]:
    for direction, rows in blanks.groupby(["benchmark", "source", "target"], sort=False):
        matches = matching_rows(table, rows["input"].tolist(), direction, sentences)
        for blank, found in zip(rows.to_dict("records"), matches, strict=True):
            output, flag = (found[0].output, getattr(found[0], "flag", "")) if found else ("", "")
            record = as_record(Result(blank["input"], output.strip(), flag))
            record |= {} if found else {"stop": "missing"}
            unclear = len({row.output for row in found} - {""}) > 1
            yield blank | record | _UNKNOWN_COST | {"raw": output, "unclear": unclear}


def _warn(problem: str, sentences: list[str]) -> None:
    if not sentences:
        return
    lines = [f"\n  {each}" for each in sentences]
    log.warning("Warning: %s (%d):%s", problem, len(lines), "".join(lines[:_SHOWN]))
    if len(lines) > _SHOWN:
        log.warning("  The job's log, under logs/, has the other %d.", len(lines) - _SHOWN)
        log.info("%s", "".join(lines[_SHOWN:])[1:])
