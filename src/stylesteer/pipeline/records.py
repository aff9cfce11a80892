"""The per-sentence records of outputs."""

from typing import Any

import pandas as pd

from stylesteer.base.storage import Header, StrPath, write_frame
from stylesteer.corpora.stored import Splits
from stylesteer.pipeline.specs import Direction, GenerateSpec

COLUMNS = ["model", "benchmark", "source", "target", "method", "split", "id", "input"]
COLUMNS += ["references", "output", "raw", "stop", "tokens", "candidates", "flagged"]
COLUMNS += ["k", "mask_size"]


def sentence_records(
    spec: GenerateSpec, splits: Splits, direction: Direction, method: str
) -> list[dict[str, Any]]:
    """A record for each of the direction's sentences, as yet with no output."""
    common = direction.model_dump(exclude={"words"})
    common |= {"model": spec.model, "method": method, "split": spec.split, "k": 0, "mask_size": 0}
    rows = splits.rows(direction.benchmark, spec.split, direction.source, spec.sentences)
    return [
        {**common, "id": row.id, "input": row.text, "references": list(row.references)}
        for row in rows.itertuples()
    ]


def write_records(
    out: StrPath, records: list[dict[str, Any]], spec: GenerateSpec, splits: Splits, model: Header
) -> None:
    settings = spec.model_dump(mode="json", include={"methods", "generation", "seed"})
    header = {"model": model, "data": splits.digests, "settings": settings}
    write_frame(out, "outputs", pd.DataFrame(records, columns=COLUMNS), header)
