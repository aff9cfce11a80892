"""The formats by name, and the spans that are protected in all of them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from stylesteer.base.errors import UserError
from stylesteer.base.settings import check_known
from stylesteer.files.documents import html, markdown
from stylesteer.files.documents.emails import without_formulas
from stylesteer.files.documents.pieces import (
    OBJECT,
    Escape,
    Format,
    Piece,
    divided,
    passages,
    plain,
    raw,
)
from stylesteer.files.documents.plain import parse_lines, parse_prose

FORMATS = {
    "lines": Format(parse_lines),
    "prose": Format(parse_prose),
    "markdown": Format(markdown.parse, markdown.escape),
    "html": Format(html.parse, html.escape),
}
BY_SUFFIX = dict.fromkeys((".md", ".markdown", ".mdx"), "markdown")
BY_SUFFIX |= dict.fromkeys((".html", ".htm", ".xhtml"), "html")
LONGEST_DOCUMENT = 2_000_000

# These are filled in their order, so a rewrite may not change it.
POSITIONAL = re.compile(
    r"(?<!\d)%[-+#0]?\d*(?:\.\d+)?l?(?:[dxX]|[sifrueg@](?![a-z]))|\{(?::[^{}]{1,20})?\}"
)
_PLACEHOLDER = (
    r"(?<![\w$])\$[A-Za-z\\](?:[^$]{0,100}[^\s$])?\$(?!\w)"  # a formula
    r"|[$#%]?\{{1,3}[^{}]{0,200}\}{1,3}|\$[A-Za-z_]\w*|%[A-Z_]{2,}%|\*\|\w+\|\*"
    rf"|%(?:\(\w+\)|\d+\$)[-+#0]?\d*(?:\.\d+)?[a-z@]|{POSITIONAL.pattern}"
    r"|\[[A-Za-z]+_\w+\]|</?[A-Za-z][^<>]{0,200}>|<%.{0,200}?%>|%%"
    r"|\[\[[^\[\]]{1,200}\]\]|\[[A-Z][a-z]+(?: [A-Za-z]+){1,2}\]"
)
_CODE = r"(?<!`)(?:``[^`]{1,300}``|`[^`]{1,300}`)"
# Brackets count as part of a URL only in pairs, as in Wikipedia's.
_PATH = rf"""(?:[^\s<>()"“”{OBJECT}]|\([^\s()]{{0,100}}\))"""
_HOST = r"(?:[a-z\d-]{1,63}\.){1,8}"
_DOMAIN = rf"{_HOST}(?:com|org|net|edu|gov|io|ai|app|dev|example|co\.uk)\b"
_ADDRESS = (
    rf"(?<![\w.+-])(?:(?:[a-z]{{2,8}}://|www\.|mailto:|{_HOST}[a-z]{{2,7}}/){_PATH}*(?<![.,;:!?'’\]*_])"
    rf"|[\w.+-]{{0,64}}@\w+(?:[.-]\w+)*|{_DOMAIN})"
)
# A template's conditions and loops. They have no words of their own.
LOGIC = re.compile(r"\{%|\{\{ ?(?:[#/^]|else\b)|<%[^=]")
PROTECTED = re.compile(f"{_CODE}|{_ADDRESS}|{_PLACEHOLDER}")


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
        """`lines` have their ends."""
        parsed = without_formulas(FORMATS[self.format].parse(lines), self.format != "lines")
        for is_prose, run in passages(parsed):
            yield from self._with_kept(run) if is_prose else run

    def _with_kept(self, passage: list[Piece]) -> Iterator[Piece]:
        spans = (match.span() for match in self._protected.finditer(plain(passage)))
        for number, part in enumerate(divided(passage, spans)):
            if number % 2 and part:
                text = "".join(piece.text for piece in part)
                yield (
                    Piece("unseen", raw(part))
                    if LOGIC.match(text)
                    else Piece("kept", raw(part), text)
                )
            else:
                yield from part

    @cached_property
    def _protected(self) -> re.Pattern[str]:
        terms = sorted((" ".join(term.split()) for term in self.keep), key=len, reverse=True)
        own = "".join(rf"|(?i:{whole_words(term)})" for term in terms)
        return re.compile(f"{PROTECTED.pattern}{own}|{OBJECT}")


def whole_words(text: str) -> str:
    """A pattern for the text, but not as part of a longer word. Chinese has no spaces to go by."""
    start, end = (bool(re.match(r"\w", e)) and e < "\u2e80" for e in (text[:1], text[-1:]))
    return r"(?<!\w)" * start + re.escape(text) + r"(?!\w)" * end
