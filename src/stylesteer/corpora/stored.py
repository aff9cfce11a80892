"""A benchmark's prepared sentences, on disk."""

from collections.abc import Collection, Iterable

import pandas as pd

from stylesteer.base.settings import CountOrAll, limit
from stylesteer.base.storage import StrPath, read_frame


class Splits:
    def __init__(self, paths: Iterable[StrPath]) -> None:
        stored = [read_frame(path, "splits") for path in paths]
        self._frames = {header["benchmark"]: frame for frame, header in stored}
        self.digests = {header["benchmark"]: header["data"] for _, header in stored}

    def rows(
        self, benchmark: str, split: str, style: str, count: CountOrAll = "all"
    ) -> pd.DataFrame:
        frame = self._frames[benchmark]
        rows = frame[(frame["split"] == split) & (frame["style"] == style)]
        return rows.iloc[limit(count)]

    def documents(
        self, corpus: str, split: str, subsets: Collection[str] = (), count: CountOrAll = "all"
    ) -> pd.DataFrame:
        """The first documents of a kNN corpus's split, within `subsets` if any are given."""
        frame = self._frames[corpus]
        rows = frame[frame["split"] == split]
        return (rows[in_subsets(rows, subsets)] if subsets else rows).iloc[limit(count)]

    def test_sentences(self) -> pd.DataFrame:
        """The test rows of all benchmarks, with a column `benchmark`."""
        frames = (frame.assign(benchmark=name) for name, frame in self._frames.items())
        return pd.concat(frame[frame["split"] == "test"] for frame in frames)

    def every_text(self, benchmark: str) -> list[str]:
        return self._frames[benchmark]["text"].tolist()

    def texts(self, benchmark: str, split: str, style: str, count: CountOrAll = "all") -> list[str]:
        return self.rows(benchmark, split, style, count)["text"].tolist()


def in_subsets(documents: pd.DataFrame, subsets: Collection[str]) -> pd.Series:
    return ~documents["subsets"].map(set(subsets).isdisjoint).astype(bool)
