"""CSV and Markdown, in each of which any text stays text."""

import html
import re

import pandas as pd

from stylesteer.files.spreadsheets import as_text
from stylesteer.report.table import Span, Table, spans

_MARKDOWN = re.compile(r"[\\`*_\[\]|~$#]")


def to_csv(frame: pd.DataFrame) -> str:
    # Python quotes a carriage return only where its own line end has one.
    guarded = frame.replace("\r\n?", "\n", regex=True).map(as_text).rename(columns=as_text)
    return guarded.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def to_markdown(table: Table) -> str:
    parts = [f"# {_markdown(table.title)}"]
    for block in table.blocks:
        rule = ["---"] * block.labels + ["---:"] * (len(block.columns) - block.labels)
        rows = [["".join(map(_span, spans(cell))) for cell in row] for row in block.rows]
        lines = [[_markdown(name) for name in block.columns], rule, *rows]
        parts += [f"## {_markdown(block.title)}"] if block.title else []
        parts += ["This text may be offensive."] if block.offensive else []
        parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    parts += ["\n".join(f"- {_markdown(note)}" for note in table.notes)] if table.notes else []
    return "\n\n".join(parts) + "\n"


def _span(span: Span) -> str:
    if span.small:  # An interval, which people also read in the raw file.
        return span.text
    return f"**{_markdown(span.text)}**" if span.bold else _markdown(span.text)


def _markdown(text: str) -> str:
    text = html.escape(re.sub(r"\s+", " ", text), quote=False)
    return _MARKDOWN.sub(r"\\\g<0>", text)
