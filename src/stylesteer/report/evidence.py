"""What one table is a query over, read from the files that its rule names."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import pandas as pd

from stylesteer.base.storage import Header, StrPath, read_frame, read_json
from stylesteer.models.hub import Snapshot
from stylesteer.models.snapshots import read_snapshot
from stylesteer.pipeline.specs import TableSpec
from stylesteer.pipeline.statistics import read_statistics
from stylesteer.pipeline.tuning import Chosen, read_choices
from stylesteer.scores.metrics import SENTENCE
from stylesteer.steering.statistics import Statistics

Direction = tuple[str, str, str]  # benchmark, source, target


def label(direction: Direction) -> str:
    return "{}: {} → {}".format(*direction)


class Evidence:
    def __init__(self, spec: TableSpec, files: Mapping[str, Sequence[StrPath]]) -> None:
        self.spec, self.target, self._files = spec, spec.target, files
        self.benchmarks = {each.name: each for each in spec.benchmarks}
        self.directions: list[Direction] = [
            (each.name, source, target)
            for each in spec.benchmarks
            for source, target in (each.styles, each.styles[::-1])
        ]

    def files(self, kind: str) -> Sequence[StrPath]:
        return self._files.get(kind, ())

    def offensive(self, direction: Direction) -> bool:
        return bool(self.benchmarks[direction[0]].offensive)

    @cached_property
    def _scores(self) -> list[tuple[pd.DataFrame, Header]]:
        return [read_frame(path, "scores") for path in self.files("scores")]

    @cached_property
    def _measures(self) -> pd.DataFrame:
        frames = [read_frame(path, "measure")[0] for path in self.files("measures")]
        return pd.concat(frames) if frames else pd.DataFrame(columns=[*SENTENCE, "name", "value"])

    @property
    def measures(self) -> list[str]:
        """The further scores, which are columns of `records`."""
        return list(self._measures["name"].unique())

    @cached_property
    def records(self) -> pd.DataFrame:
        records = pd.concat(frame for frame, _ in self._scores if len(frame))
        if self.target.methods:
            records = records[records["method"].isin(self.target.methods)]
        for name, rows in self._measures.groupby("name"):
            column = rows.drop(columns="name").rename(columns={"value": name})
            records = records.merge(column, on=SENTENCE, how="left")
        return records.reset_index(drop=True)

    @cached_property
    def scorers(self) -> Header:
        return self._scores[0][1]["scorers"] if self._scores else {}

    @cached_property
    def judges(self) -> dict[str, Header]:
        headers = [header for _, header in self._scores]
        headers += [read_json(path, "judges") for path in self.files("judges")]
        return {name: judge for header in headers for name, judge in header["judges"].items()}

    @cached_property
    def filters(self) -> dict[str, Header]:
        reports = (read_json(path, "filter report") for path in self.files("filters"))
        return {report["benchmark"]: report for report in reports}

    @cached_property
    def model(self) -> Snapshot | None:
        return next(map(read_snapshot, self.files("model")), None)

    @cached_property
    def statistics(self) -> dict[tuple[str, str], Statistics]:
        assert self.model
        return read_statistics(self.files("statistics"), self.model)

    @cached_property
    def choices(self) -> Chosen:
        assert self.model
        return read_choices(self.files("choices"), self.model)

    @cached_property
    def trace(self) -> Header:
        return read_json(self.files("trace")[0], "layer trace")
