"""What one table is a query over, read from the files that its rule names."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header, Inputs, StrPath, read_frame, read_header, read_json
from stylesteer.corpora.benchmark import Direction
from stylesteer.knnlm.settings import Knn
from stylesteer.models.hub import Snapshot
from stylesteer.models.snapshots import read_snapshot
from stylesteer.report.analysis import Analysis, declared, headline_of
from stylesteer.report.targets import TableSpec
from stylesteer.scores.standard import STANDARD
from stylesteer.scores.summary import SENTENCE
from stylesteer.steering.artefact import read_artefacts
from stylesteer.steering.statistics import Statistics
from stylesteer.steering.tuning import ChosenK, read_chosen_k

# By the name that a rule gives the files.
FORMATS = {
    "scores": "scores",
    "rated": "rated scores",
    "measures": "measure",
    "judges": "judges",
    "filters": "filter report",
    "trace": "layer trace",
    "model": "model snapshot",
    "bases": "model snapshot",
    "corpora": "splits",
    "losses": "document losses",
    "retrieval": "retrieval scores",
    "continuations": "continuations",
    "judged": "continuation scores",
    "curves": "continuation scores",
    "key": "survey key",
}


def label(direction: Direction) -> str:
    return "{}: {} → {}".format(*direction)


class TableInputs:
    def __init__(self, spec: TableSpec, files: Inputs) -> None:
        self.spec, self.target, self._files = spec, spec.target, files
        self.benchmarks = {each.name: each for each in spec.benchmarks}
        self.directions = [direction for each in spec.benchmarks for direction in each.directions]
        self.corpora = {each.name: each for each in spec.corpora[1:]}  # but for pretraining
        self._parts: dict[tuple[str, str], TableInputs] = {}

    def files(self, kind: str) -> Sequence[StrPath]:
        return self._files.get(kind, ())

    def frame(self, kind: str) -> pd.DataFrame:
        frames = [read_frame(path, FORMATS[kind])[0] for path in self.files(kind)]
        return pd.concat([each for each in frames if len(each)] or frames, ignore_index=True)

    def headers(self, kind: str) -> list[Header]:
        return [header_of(path, kind) for path in self.files(kind)]

    def offensive(self, direction: Direction) -> bool:
        return bool(self.benchmarks[direction[0]].offensive)

    def title(self, score: str) -> str:
        return declared(self.spec.further, score).title or score.replace("content:", "Content by ")

    def analyse(self, score: str, baseline: str | None = None) -> pd.DataFrame:
        return self.analysis.of(score, baseline)

    def where(self, column: str, value: str) -> "TableInputs":
        """For one part of a table. It is kept, and with it what it has analysed."""
        if (column, value) not in self._parts:
            part = self._parts[column, value] = TableInputs(self.spec, self._files)
            part.records = self.records[self.records[column] == value]
        return self._parts[column, value]

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.records, self.spec.seed, self.spec.further)

    @property
    def headline(self) -> str:
        return headline_of(self.records)

    @property
    def baseline(self) -> str:
        return "prompt" if "prompt" in self.target.methods else self.target.methods[0]

    @property
    def scores(self) -> list[str]:
        """Those of the target, less any that need a model and that no record has."""
        needy = (each for each in STANDARD.values() if each.roles)
        absent = {each.name for each in needy if self.records[each.column].isna().all()}
        return [score for score in self.target.scores if score not in absent]

    @cached_property
    def scores_version(self) -> int | None:
        """The result version of its scores, if it has any."""
        headers = [each for kind in ("scores", "rated") for each in self.headers(kind)]
        if len(versions := {each["scores_version"] for each in headers}) > 1:
            raise UserError(
                f"{self.spec.name} would mix scores that two releases of stylesteer define "
                "differently. Score them all again: add --forcerun prepare_judges."
            )
        return next(iter(versions), None)

    @property
    def knn(self) -> Knn:
        assert self.spec.knn
        return self.spec.knn

    @cached_property
    def measures(self) -> dict[str, pd.DataFrame]:
        """The further scores, which are columns of `records` too."""
        if not self.files("measures"):
            return {}
        return dict(list(self.frame("measures").groupby("name", sort=False)))

    @cached_property
    def records(self) -> pd.DataFrame:
        records = self.frame("scores")
        if self.target.methods and self.target.layout != "leaderboard":
            records = records[records["method"].isin(self.target.methods)]
        for name, rows in self.measures.items():
            column = rows.drop(columns="name").rename(columns={"value": name})
            records = records.merge(column, on=SENTENCE, how="left")
        return records.reset_index(drop=True)

    @cached_property
    def judges(self) -> dict[str, Header]:
        headers = [each for kind in ("scores", "rated", "judges") for each in self.headers(kind)]
        return {name: judge for header in headers for name, judge in header["judges"].items()}

    @cached_property
    def model(self) -> Snapshot:
        return read_snapshot(self.files("model")[0])

    @cached_property
    def statistics(self) -> dict[tuple[str, str], Statistics]:
        found = read_artefacts(Statistics.name, self.files("statistics"), self.model)
        return {key: Statistics(**arrays) for key, arrays in found.items()}

    @cached_property
    def choices(self) -> ChosenK:
        return read_chosen_k(self.files("choices"), self.model)


def header_of(path: StrPath, kind: str) -> Header:
    return (read_json if Path(path).suffix == ".json" else read_header)(path, FORMATS[kind])
