"""The records of a run: one for each method and sentence."""

from collections.abc import Iterator
from itertools import product
from typing import Any, Literal

import pandas as pd

from stylesteer.base.settings import CountOrAll, Settings
from stylesteer.base.storage import StrPath, write_frame
from stylesteer.corpora.benchmark import Direction
from stylesteer.corpora.stored import Splits
from stylesteer.rewriting.method import Method

Record = dict[str, Any]
COLUMNS = ["model", "benchmark", "source", "target", "method", "split", "id", "input"]
COLUMNS += ["references", "output", "raw", "stop", "tokens", "candidates", "flagged"]
COLUMNS += ["k", "mask_size", "seed", "scale"]
_NO_COST = {"stop": "answer", "tokens": 0, "candidates": 0, "flagged": False}


class RecordsSpec(Settings):
    """Which methods rewrite which sentences."""

    model: str
    directions: list[Direction]
    methods: dict[str, Method]
    split: Literal["validation", "test"]
    sentences: CountOrAll
    seed: int
    seeds: list[int] = []  # of the methods that draw at random, if not `seed` alone

    def blank_records(
        self, splits: Splits, direction: Direction
    ) -> Iterator[tuple[Method, Record]]:
        """One for each method, seed and sentence, as yet with no output."""
        benchmark, source, target = direction
        common: Record = {"model": self.model, "benchmark": benchmark, "split": self.split}
        common |= {"source": source, "target": target, "k": 0, "mask_size": 0, "scale": 0.0}
        rows = splits.rows(benchmark, self.split, source, self.sentences)
        for name, method in self.methods.items():
            seeds = self.seeds if self.seeds and method.samples else [self.seed]
            for seed, row in product(seeds, rows.itertuples()):
                own = {"id": row.id, "input": row.text, "references": list(row.references)}
                yield method, common | {"method": name, "seed": seed} | own

    def write(self, out: StrPath, records: list[Record], splits: Splits, **header: Any) -> None:
        settings = self.model_dump(mode="json", include={"methods", "seed", "seeds"})
        header["settings"] = header.get("settings", {}) | settings
        header = {"model": {"name": self.model, "revision": None}, "data": splits.digests} | header
        write_frame(out, "outputs", pd.DataFrame(records, columns=COLUMNS), header)


def control_records(spec: RecordsSpec, splits: Splits) -> Iterator[Record]:
    """Of the methods that need no model."""
    for benchmark, source, target in spec.directions:
        examples = splits.texts(benchmark, "train", target)
        for method, record in spec.blank_records(splits, (benchmark, source, target)):
            if method.control != "reference":
                text, seed = record["input"], record["seed"]
                output = method.control_output(text, examples, seed, record["id"])
            elif record["references"]:
                # It is compared with the other references, never with itself.
                output, *record["references"] = record["references"]
            else:
                continue
            yield record | {"output": output, "raw": output} | _NO_COST
