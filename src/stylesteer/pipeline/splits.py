"""A benchmark's prepared sentences, on disk."""

from collections.abc import Iterable

import pandas as pd

from stylesteer.pipeline.config import CountOrAll
from stylesteer.storage import StrPath, read_frame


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
        return rows if count == "all" else rows.head(count)

    def texts(self, benchmark: str, split: str, style: str, count: CountOrAll = "all") -> list[str]:
        return self.rows(benchmark, split, style, count)["text"].tolist()
