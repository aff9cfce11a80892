"""The per-sentence records of outputs."""

from collections.abc import Iterator
from itertools import product
from typing import Any, Literal

import pandas as pd

from stylesteer.base.settings import CountOrAll, Settings
from stylesteer.base.storage import Header, StrPath, write_frame
from stylesteer.corpora.benchmark import Direction
from stylesteer.corpora.stored import Splits
from stylesteer.rewriting.method import Method

Record = dict[str, Any]
COLUMNS = ["model", "benchmark", "source", "target", "method", "split", "id", "input"]
COLUMNS += ["references", "output", "raw", "stop", "tokens", "candidates", "flagged"]
COLUMNS += ["k", "mask_size", "seed"]


class RecordsSpec(Settings):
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
        common: Record = {
            "model": self.model,
            "benchmark": benchmark,
            "source": source,
            "target": target,
        }
        common |= {"split": self.split, "k": 0, "mask_size": 0}
        rows = splits.rows(benchmark, self.split, source, self.sentences)
        for name, method in self.methods.items():
            seeds = self.seeds if self.seeds and method.samples else [self.seed]
            for seed, row in product(seeds, rows.itertuples()):
                own = {"id": row.id, "input": row.text, "references": list(row.references)}
                yield method, common | {"method": name, "seed": seed} | own

    def write(
        self, out: StrPath, records: list[Record], splits: Splits, model: Header, **settings: Any
    ) -> None:
        settings |= self.model_dump(mode="json", include={"methods", "seed", "seeds"})
        header = {"model": model, "data": splits.digests, "settings": settings}
        write_frame(out, "outputs", pd.DataFrame(records, columns=COLUMNS), header)
