"""A table, before it takes any format. All of its strings are plain text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Span:
    text: str
    bold: bool = False
    small: bool = False  # only for `interval`, whose text needs no escaping


Cell = str | list[Span]


@dataclass(frozen=True)
class Block:
    title: str
    columns: list[str]
    rows: Sequence[Sequence[Cell]]
    labels: int = 1  # how many columns, from the left, hold words rather than numbers
    prose: int | None = None  # a column of whole sentences, which must wrap
    offensive: bool = False
    groups: list[str] = field(default_factory=list)  # for LaTeX: a heading above each column


class Finding(NamedTuple):
    verdict: str
    claim: str
    evidence: str
    # Where its table shows that evidence.
    block: int = 0
    row: int = 0


@dataclass(frozen=True)
class Table:
    blocks: list[Block]
    data: pd.DataFrame  # the same figures, a row each, for the CSV
    notes: list[str] = field(default_factory=list)
    figure: "Figure | None" = None
    findings: list[Finding] = field(default_factory=list)  # for the top of the report
    maps: list[dict[str, Any]] = field(default_factory=list)  # of neurons, for the report
    title: str = ""
    # In place of the blocks, in LaTeX. A row of one cell is a heading.
    for_paper: Block | None = None


def spans(cell: Cell) -> list[Span]:
    return [Span(cell)] if isinstance(cell, str) else cell


def number(value: float, digits: int = 1) -> str:
    return "n/a" if pd.isna(value) else f"{value:z.{digits}f}"


def interval(low: float, high: float, digits: int = 1) -> Span:
    if pd.isna(low):
        return Span("")
    return Span(f" [{number(low, digits)}, {number(high, digits)}]", small=True)


def bounded(value: float, low: float, high: float, digits: int = 1) -> Cell:
    return [Span(number(value, digits)), interval(low, high, digits)]


def block_of(frame: pd.DataFrame, title: str = "", labels: int = 1) -> Block:
    def show(value: object) -> str:
        return number(value) if isinstance(value, float) else str(value)

    rows = [[*map(show, row)] for row in frame.itertuples(index=False)]
    return Block(title, [str(name).replace("_", " ") for name in frame.columns], rows, labels)


def notice(text: str) -> Table:
    """In place of a table that cannot be made."""
    return Table([], pd.DataFrame({"notice": [text]}), [text])
