"""Keep a spreadsheet from running text as a formula."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
