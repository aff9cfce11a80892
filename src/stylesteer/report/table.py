"""A table, before it takes any format. All of its strings are plain text."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Span:
    text: str
    bold: bool = False


Cell = str | list[Span]


@dataclass(frozen=True)
class Block:
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    labels: int = 1  # how many columns, from the left, hold words rather than numbers


@dataclass(frozen=True)
class Table:
    title: str
    blocks: list[Block]
    data: pd.DataFrame  # the same figures, a row each and unrounded, for the CSV
    notes: list[str] = field(default_factory=list)


def spans(cell: Cell) -> list[Span]:
    return [Span(cell)] if isinstance(cell, str) else cell


def number(value: float, digits: int = 1) -> str:
    return "n/a" if pd.isna(value) else f"{value:.{digits}f}"
