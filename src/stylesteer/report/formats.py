"""CSV, Markdown and LaTeX, in each of which any text stays text."""

import re
from collections.abc import Callable

import pandas as pd

from stylesteer.files.spreadsheets import as_text
from stylesteer.report.table import Block, Cell, Table, spans

_MARKDOWN = re.compile(r"[\\`*_\[\]|~$#]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_LATEX = {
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


def to_csv(frame: pd.DataFrame) -> str:
    guarded = frame.map(as_text).rename(columns=as_text)
    return guarded.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def to_markdown(table: Table) -> str:
    parts = [f"# {_markdown(table.title)}"]
    for block in table.blocks:
        rule = ["---"] * block.labels + ["---:"] * (len(block.columns) - block.labels)
        rows = [[_cell(cell, _markdown, "**{}**") for cell in row] for row in block.rows]
        lines = [[_markdown(name) for name in block.columns], rule, *rows]
        parts += [f"## {_markdown(block.title)}"] if block.title else []
        parts += ["This text may be offensive."] if block.offensive else []
        parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    parts += ["\n".join(f"- {_markdown(note)}" for note in table.notes)] if table.notes else []
    return "\n\n".join(parts) + "\n"


def to_latex(table: Table) -> str:
    parts = [r"% \input this in a document that uses booktabs, adjustbox and T1 fontenc."]
    parts += [_latex_block(table, block) for block in table.blocks]
    parts += [rf"{{\footnotesize\noindent {_latex(note)}\par}}" for note in table.notes]
    return "\n".join(parts) + "\n"


def _latex_block(table: Table, block: Block) -> str:
    def line(cells: list[Cell]) -> str:
        return " & ".join(_cell(cell, _latex, r"\textbf{{{}}}") for cell in cells) + r" \\"

    title = ": ".join(filter(None, [table.title, block.title]))
    alignment = "".join(
        r"p{0.5\linewidth}" if place == block.prose else "l" if place < block.labels else "r"
        for place in range(len(block.columns))
    )
    return "\n".join(
        [
            rf"\begin{{center}}\textbf{{{_latex(title)}}}\par\nopagebreak\smallskip",
            r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.9\textheight}",
            rf"\begin{{tabular}}{{{alignment}}}\toprule",
            line([*block.columns]) + r" \midrule",
            *map(line, block.rows),
            r"\bottomrule\end{tabular}\end{adjustbox}\end{center}",
        ]
    )


def _cell(cell: Cell, escape: Callable[[str], str], bold: str) -> str:
    return "".join(
        bold.format(escape(span.text)) if span.bold else escape(span.text) for span in spans(cell)
    )


def _markdown(text: str) -> str:
    text = re.sub("[&<>]", lambda match: _ENTITIES[match[0]], re.sub(r"\s+", " ", text))
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _latex(text: str) -> str:
    return "".join(map(_latex_character, re.sub(r"\s+", " ", text)))


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    # pdfLaTeX stops at a character that its fonts lack, so those appear as their code.
    known = " " <= character <= "~" or character in "‘’“”–—…±àáâäçèéêëìíîïñòóôöùúûüÀÉÖÜß"
    return character if known else f"{{[}}U+{ord(character):04X}{{]}}"
