"""What a style pack holds, and its file. Imports no torch."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.settings import unknown
from stylesteer.base.storage import Header, StrPath, read_arrays, write_arrays
from stylesteer.steering.statistics import Statistics

_KIND = "style pack"


@dataclass(frozen=True)
class Contents:
    """Lists have an entry for each of the two styles."""

    styles: list[str]
    descriptions: list[str]
    models: dict[str, Header]  # identities: model, selector, similarity and perplexity
    counts: list[int]  # of the sentences that were given
    accuracy: float  # at telling the styles apart, on held-out examples
    judge: dict[str, Any]
    ceilings: list[float]
    examples: list[list[str]] | None
    arrays: dict[str, Floats]

    def place(self, style: str) -> int:
        folded = [each.casefold() for each in self.styles]
        if style.casefold() not in folded:
            raise UserError(unknown("style", style, self.styles))
        return folded.index(style.casefold())

    def statistics(self, place: int) -> Statistics:
        return Statistics.from_arrays(self.arrays, str(place))

    def write(self, path: StrPath) -> None:
        header = {each.name: getattr(self, each.name) for each in fields(self)}
        write_arrays(path, _KIND, header.pop("arrays"), header)

    @classmethod
    def read(cls, path: StrPath) -> "Contents":
        if not Path(path).is_file():
            raise UserError(f"There is no style pack {path}. Make one with `stylesteer learn`.")
        arrays, header = read_arrays(path, _KIND)
        return cls(**header, arrays=arrays)
