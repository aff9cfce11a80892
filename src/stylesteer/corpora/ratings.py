"""Rewrites that people have rated, against which a score is tested."""

import io
from pathlib import Path
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from pydantic import model_validator

from stylesteer.base.errors import UserError
from stylesteer.base.fingerprints import fingerprint
from stylesteer.base.settings import CountOrAll, Name, Settings, limit
from stylesteer.base.storage import seed_for
from stylesteer.corpora.benchmark import Cleaning
from stylesteer.corpora.files import Locator, read_bytes, table_rows
from stylesteer.corpora.normalize import normalized
from stylesteer.corpora.readers import read_score
from stylesteer.corpora.sources import Column, File
from stylesteer.corpora.systems import Aspect, Systems, read_systems

ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
Half = Literal["report", "design", "both"]


class Agreement(Settings):
    """The `agreement` section of config."""

    sets: list[Any] = ["sgdd-tst", "detox", "shakespeare", "yelp"]
    half: Half = "report"
    sentences: CountOrAll = 1000  # source sentences of each set


class RatedSet(Systems):
    """Either a `table` with its `columns`, or `inputs` and `systems` that have ratings."""

    word = "rated set"

    table: File | None = None
    columns: dict[Literal["input", "output", "system"] | Aspect, Column] = {}
    opposite: bool | None = None  # by default, as its benchmark is
    cleaning: Cleaning = Cleaning()
    benchmark: Name | None = None  # whose judge suits it
    target: Name | None = None  # the style of a table's outputs

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        if bool(self.table) == bool(self.inputs and self.systems):
            raise ValueError("give either table and columns, or inputs and systems")
        if self.table and not {"input", "output", "meaning"} <= set(self.columns):
            raise ValueError("columns: name those of input, output and meaning")
        if any("meaning" not in each.ratings for each in self.systems.values()):
            raise ValueError("systems: give each one its ratings of meaning")
        if self.table and self.benchmark and not self.target:
            raise ValueError("with benchmark, give target: the style that the outputs should have")
        return self

    @property
    def targets(self) -> list[str]:
        return [self.target or ""] if self.table else [*self.inputs]

    def files(self) -> list[File]:
        return [self.table] if self.table else super().files()


def read_rated(entry: RatedSet, find: Locator, half: Half, count: CountOrAll) -> pd.DataFrame:
    """`id` (of the source sentence), `system`, `target`, `input`, `output` and `rated_<aspect>`.

    All rewrites of a sentence are in one half, which no seed or other sentence changes.
    """
    rows = _table(entry, entry.table, find) if entry.table else _arrays(entry, find)
    rows["id"] = np.array([seed_for(0, fingerprint(text)) for text in rows["input"]], np.int64)
    if half != "both":
        rows = rows[rows["id"] % 2 == (half == "report")]
    rows = rows[rows["id"].isin(sorted(set(rows["id"]))[limit(count)])]
    if rows.empty:
        raise UserError(f"The rated set {entry.name} has no row in the {half} half. Add rows.")
    normal = normalized([*rows["input"], *rows["output"]], entry.cleaning)
    rows = rows.assign(input=rows["input"].map(normal), output=rows["output"].map(normal))
    return rows.rename(columns={each: f"rated_{each}" for each in ASPECTS}).reset_index(drop=True)


def _table(entry: RatedSet, table: File, find: Locator) -> pd.DataFrame:
    rows = list(table_rows(table, find, [*entry.columns.values()], quoted=True))
    frame = pd.DataFrame()
    for name, column in entry.columns.items():
        frame[name] = [read_score(e, column) if name in ASPECTS else e.cells[column] for e in rows]
    return frame.assign(system=frame.get("system", ""), target=entry.target or "")


def _arrays(entry: RatedSet, find: Locator) -> pd.DataFrame:
    frames = []
    for name, rows in read_systems(entry, find).items():
        files = entry.systems[name].ratings.items()
        ratings = {aspect: _array(file, find(file), len(rows)) for aspect, file in files}
        frames.append(rows.drop(columns="references").assign(system=name, **ratings))
    return pd.concat(frames, ignore_index=True)


def _array(file: File, path: Path, count: int) -> Any:
    """From an archive, only `absolute` is read: Mir et al.'s other array is a pickle."""
    try:
        found = np.load(io.BytesIO(read_bytes(file, path)), allow_pickle=False)
        return (found if isinstance(found, np.ndarray) else found["absolute"]).reshape(count) * 1.0
    except (ValueError, KeyError, TypeError, EOFError, OSError):
        raise UserError(f"{path} must be a NumPy array of {count} ratings.") from None
