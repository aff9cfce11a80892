"""The formats by name, and the steps that all of them share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from stylesteer.base.errors import UserError
from stylesteer.base.settings import check_known
from stylesteer.files.documents import html, markdown
from stylesteer.files.documents.emails import MarkedUpMail
from stylesteer.files.documents.lines import windows
from stylesteer.files.documents.names import leave_names
from stylesteer.files.documents.pieces import (
    OBJECT,
    Escape,
    Left,
    Piece,
    divided,
    has_words,
    passages,
    plain,
    raw,
)
from stylesteer.files.documents.plain import parse_lines, parse_prose
from stylesteer.files.documents.protected import BLOCK, LOGIC, PROTECTED, QUOTATION, whole_words
from stylesteer.files.documents.wrapping import decide_breaks


@dataclass(frozen=True)
class Format:
    parse: Callable[[Iterable[str]], Iterator[Piece]]  # from lines, with their ends
    escape: Escape | None = None


FORMATS = {
    "lines": Format(parse_lines),
    "prose": Format(parse_prose),
    "markdown": Format(markdown.parse, markdown.escape),
    "html": Format(html.parse, html.escape),
}
BY_SUFFIX = dict.fromkeys((".md", ".markdown", ".mdx"), "markdown")
BY_SUFFIX |= dict.fromkeys((".html", ".htm", ".xhtml"), "html")
LONGEST_DOCUMENT = 2_000_000
# The number is kept too, or the stand-in X1 and a 5 would read as X15.
_BEFORE_A_NUMBER = re.compile(rf"{OBJECT}\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class Parser:
    format: str
    keep: tuple[str, ...] = ()  # further terms to protect

    def __post_init__(self) -> None:
        check_known("format", [str(self.format)], FORMATS)
        for term in self.keep:
            if not isinstance(term, str) or not term.strip():
                raise UserError(f"A term to keep must have some text, and {term!r} has none.")

    @property
    def escape(self) -> Escape | None:
        return FORMATS[self.format].escape

    def pieces(self, lines: Iterable[str]) -> Iterator[Piece]:
        """`lines` have their ends. Plain text is read only a bounded number of lines ahead."""
        whole = self.format != "lines"
        mail = MarkedUpMail()
        for window, is_last in windows(FORMATS[self.format].parse(lines)):
            if self.escape:  # Plain text is searched while it is parsed.
                mail.leave_earlier(window)
            decide_breaks(window)
            leave_names(window, whole and is_last)
            found = [piece for line in window for piece in (*line.pieces, line.end)]
            found = _with_kept(found, BLOCK, "code", whole)
            found = _with_kept(found, self._protected, None, over_lines=False)
            found = _with_kept(found, QUOTATION, "quotation", whole)
            yield from _with_kept(found, _BEFORE_A_NUMBER, None, over_lines=False)

    @cached_property
    def _protected(self) -> re.Pattern[str]:
        terms = sorted((" ".join(term.split()) for term in self.keep), key=len, reverse=True)
        own = "".join(rf"|(?i:{whole_words(term)})" for term in terms)
        return re.compile(f"{PROTECTED.pattern}{own}|{OBJECT}")


def _with_kept(
    pieces: Sequence[Piece], pattern: re.Pattern[str], why: Left | None, over_lines: bool
) -> list[Piece]:
    """With one piece for each match of the pattern."""
    found: list[Piece] = []
    for is_prose, run in [(True, pieces)] if over_lines else passages(pieces):
        spans = [match.span() for match in pattern.finditer(plain(run))] if is_prose else []
        for number, part in enumerate(divided(run, spans) if spans else [run]):
            if not (number % 2 and part):
                found += part
            elif LOGIC.match(text := "".join(" " if e.kind == "fixed" else e.text for e in part)):
                found.append(Piece("unseen", raw(part)))
            else:
                left = why if why and has_words(text) else part[0].left
                found.append(Piece("kept", raw(part), text, left=left))
    return found
