"""A table as LaTeX floats, ready for a paper. Any text stays text."""

import re
from collections.abc import Sequence
from itertools import groupby

from stylesteer.report.table import Block, Cell, Table, spans

_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "→": r"$\rightarrow$",
    "×": r"$\times$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    '"': r"\textquotedbl{}",
}
# More would make a float that is too small to read.
_MOST_ROWS = 70


def to_latex(table: Table, name: str) -> str:
    """One float where the blocks fit one grid, and else one for each. Labels start `tab:name`."""
    blocks = [table.for_paper] if table.for_paper else _stacked(table.blocks)
    # LaTeX numbers the table itself.
    title = re.sub(r"^(kNN-LM )?(Table|Figure) \d+: (.)", lambda m: m[3].upper(), table.title)
    parts = [r"% \input this in a document that uses booktabs, adjustbox and T1 fontenc."]
    for number, block in enumerate(blocks or [None], 1):
        caption = ": ".join(filter(None, [title, block.title if block else ""]))
        label = f"tab:{name}" + f":{number}" * (number > 1)
        notes = table.notes if number == 1 else []
        parts += [
            r"\begin{table*}[tp]\centering",
            *(_tabular(block) if block else []),
            rf"\caption{{{_escaped(caption)}.}}\label{{{label}}}",
            *(rf"{{\scriptsize\raggedright {_escaped(note)}\par}}" for note in notes),
            r"\end{table*}",
        ]
    return "\n".join(parts) + "\n"


def _stacked(blocks: list[Block]) -> list[Block]:
    alike = len({tuple(block.columns) for block in blocks}) == 1 < len(blocks)
    rows = [row for block in blocks for row in ([block.title], *block.rows)]
    if not alike or len(rows) > _MOST_ROWS:
        return blocks
    return [Block("", blocks[0].columns, rows, blocks[0].labels, blocks[0].prose)]


def _tabular(block: Block) -> list[str]:
    width = len(block.columns)
    alignment = "".join(
        r"p{0.5\linewidth}" if place == block.prose else "l" if place < block.labels else "r"
        for place in range(width)
    )
    lines = [
        r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.7\textheight}",
        rf"\begin{{tabular}}{{{alignment}}}\toprule",
        *_group_header(block.groups),
        _line(block.columns),
    ]
    for place, row in enumerate(block.rows):
        if len(row) == 1 < width:
            lines.append(rf"\midrule \multicolumn{{{width}}}{{l}}{{\textit{{{_cell(row[0])}}}}} \\")
        else:
            lines.append(r"\midrule " * (place == 0) + _line(row))
    return [*lines, r"\bottomrule\end{tabular}\end{adjustbox}"]


def _group_header(groups: list[str]) -> list[str]:
    cells, rules, start = [], "", 1
    for name, members in groupby(groups):
        count = len(list(members))
        cells.append(rf"\multicolumn{{{count}}}{{c}}{{{_escaped(name)}}}")
        rules += rf"\cmidrule(lr){{{start}-{start + count - 1}}}" * bool(name)
        start += count
    return [" & ".join(cells) + rf" \\ {rules}"] if groups else []


def _line(cells: Sequence[Cell]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: Cell) -> str:
    return "".join(
        rf"\textbf{{{_escaped(span.text)}}}" if span.bold else _escaped(span.text)
        for span in spans(cell)
    )


def _escaped(text: str) -> str:
    return "".join(map(_character, re.sub(r"\s+", " ", text)))


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    # pdfLaTeX stops at a character that its fonts lack, so those appear as their code.
    known = " " <= character <= "~" or character in "‘’“”–—…±àáâäçèéêëìíîïñòóôöùúûüÀÉÖÜß"
    return character if known else f"{{[}}U+{ord(character):04X}{{]}}"
