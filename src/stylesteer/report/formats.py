"""CSV and Markdown, in each of which any text stays text."""

import re

import pandas as pd

from stylesteer.files.spreadsheets import as_text
from stylesteer.report.table import Cell, Span, Table, spans

_MARKDOWN = re.compile(r"[\\`*_\[\]|~$#]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def to_csv(frame: pd.DataFrame) -> str:
    guarded = frame.map(as_text).rename(columns=as_text)
    return guarded.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def to_markdown(table: Table) -> str:
    parts = [f"# {_markdown(table.title)}"]
    for block in table.blocks:
        rule = ["---"] * block.labels + ["---:"] * (len(block.columns) - block.labels)
        rows = [[_cell(cell) for cell in row] for row in block.rows]
        lines = [[_markdown(name) for name in block.columns], rule, *rows]
        parts += [f"## {_markdown(block.title)}"] if block.title else []
        parts += ["This text may be offensive."] if block.offensive else []
        parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    parts += ["\n".join(f"- {_markdown(note)}" for note in table.notes)] if table.notes else []
    return "\n\n".join(parts) + "\n"


def _cell(cell: Cell) -> str:
    return "".join(map(_span, spans(cell)))


def _span(span: Span) -> str:
    if span.small:  # An interval, which people also read in the raw file.
        return span.text
    return f"**{_markdown(span.text)}**" if span.bold else _markdown(span.text)


def _markdown(text: str) -> str:
    text = re.sub("[&<>]", lambda match: _ENTITIES[match[0]], re.sub(r"\s+", " ", text))
    return _MARKDOWN.sub(r"\\\g<0>", text)
