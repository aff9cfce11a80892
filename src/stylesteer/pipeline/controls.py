"""Outputs that need no model, to show what a score is worth."""

import random
from collections.abc import Iterator
from typing import Any

from stylesteer.base.storage import StrPath, seed_for
from stylesteer.corpora.stored import Splits
from stylesteer.pipeline.records import sentence_records, write_records
from stylesteer.pipeline.specs import Direction, GenerateSpec

_FREE = {"tokens": 0, "candidates": 0, "flagged": False}


def write_controls(spec: GenerateSpec, splits: Splits, out: StrPath) -> None:
    records = [
        record | {"raw": record["output"], "stop": "answer"} | _FREE
        for direction in spec.directions
        for name in spec.methods
        for record in _records(spec, splits, direction, name)
    ]
    write_records(out, records, spec, splits, {"name": spec.model, "revision": None})


def _records(
    spec: GenerateSpec, splits: Splits, direction: Direction, name: str
) -> Iterator[dict[str, Any]]:
    pool = splits.texts(direction.benchmark, "train", direction.target)
    for record in sentence_records(spec, splits, direction, name):
        match spec.methods[name].control:
            case "copy":
                yield {**record, "output": record["input"]}
            case "unrelated":
                pick = random.Random(seed_for(spec.seed, record["id"])).choice(pool)
                yield {**record, "output": pick}
            case "reference" if record["references"]:
                # It is compared with the other references, never with itself.
                first, *others = record["references"]
                yield {**record, "output": first, "references": others}
