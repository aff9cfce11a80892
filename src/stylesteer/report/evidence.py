"""The per-sentence records behind one table, and what they were made with."""

from functools import cached_property

import pandas as pd

from stylesteer.data.files import files_of
from stylesteer.pipeline.specs import TableSpec
from stylesteer.scoring.metrics import metrics
from stylesteer.storage import Header


class Evidence:
    def __init__(self, spec: TableSpec, scores: list[tuple[pd.DataFrame, Header]]) -> None:
        self.spec = spec
        self.headers = [header for _, header in scores]
        self.records = pd.concat((frame for frame, _ in scores), ignore_index=True)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return metrics(self.records)

    @property
    def directions(self) -> list[tuple[str, str, str]]:
        return [
            (each.name, source, target)
            for each in self.spec.benchmarks
            for source, target in (each.styles, each.styles[::-1])
        ]

    def notes(self) -> list[str]:
        header = self.headers[0]
        judges = {name: judge for each in self.headers for name, judge in each["judges"].items()}
        sizes = " to ".join(map(str, sorted({self.metrics["n"].min(), self.metrics["n"].max()})))
        notes = [
            f"Model {header['model']['name']}; {sizes} "
            f"sentences a direction; similarity by {header['scorers']['similarity']['name']}; "
            f"perplexity by {header['scorers']['perplexity']['name']}.",
            "Style judges, with their accuracy on held-out real text: "
            + "; ".join(
                f"{name}: {judge['classifier']['name'] if 'classifier' in judge else 'trained'}, "
                f"{judge['accuracy']:.1f}"
                for name, judge in judges.items()
            )
            + ".",
        ]
        if any(file.bundled for each in self.spec.benchmarks for file in files_of(each)):
            notes.insert(
                0, "This run uses a small model-written sample. Its numbers prove nothing."
            )
        if self.spec.left_out:
            notes.append(f"Left out for want of a corpus: {', '.join(self.spec.left_out)}.")
        return notes
