"""Plain text: in `prose` lines may be wrapped, and in `lines` each is a text of its own."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from stylesteer.files.documents.emails import Mail
from stylesteer.files.documents.pieces import Kind, Left, Piece, left_alone
from stylesteer.files.documents.wrapping import ITEM

_FENCE = re.compile(r"(```|~~~) ?[\w+-]*")
_AHEAD = 1000  # lines


def parse_lines(lines: Iterable[str]) -> Iterator[Piece]:
    mail = Mail(whole=False)
    marked = ((line, mail.why_left(line, following)) for line, following in _with_following(lines))
    return _pieces(marked, "fixed")


def parse_prose(lines: Iterable[str]) -> Iterator[Piece]:
    return _pieces(_marked(lines), "break")


def _with_following(lines: Iterable[str]) -> Iterator[tuple[str, deque[str]]]:
    rest = iter(lines)
    following = deque(islice(rest, _AHEAD))
    while following:
        following.extend(islice(rest, 1))
        yield following.popleft(), following


def _marked(lines: Iterable[str]) -> Iterator[tuple[str, Left | None]]:
    """Code is fenced, or indented after a colon and a blank line."""
    mail = Mail(whole=True)
    fenced, indented = 0, False  # `fenced` counts down the lines to the closing fence.
    before, after_blank = "", False
    for line, following in _with_following(lines):
        text = line.strip()
        if not fenced and (fence := _FENCE.fullmatch(text)):
            fenced = next((n for n, e in enumerate(following, 2) if e.strip() == fence[1]), 0)
        if text:
            follows = indented or (before.endswith(":") and after_blank)
            indented = follows and line.startswith(("    ", "\t")) and not ITEM.match(text)
        yield line, "code" if fenced or indented else mail.why_left(line, following)
        fenced, before, after_blank = max(0, fenced - 1), text or before, not text


def _pieces(marked: Iterable[tuple[str, Left | None]], between: Kind) -> Iterator[Piece]:
    """`between` is the kind of the break between two lines of prose."""
    goes_on = False
    for (line, why), (following, left) in pairwise(chain(marked, [("", None)])):
        indent, text, end = _parts(line)
        if why or not text:
            yield from left_alone(line, why or "code")
            continue
        if indent and not goes_on:
            yield Piece("fixed", indent)
        yield Piece("text", text, text)
        indent, text, _ = _parts(following)
        goes_on = bool(text) and not left
        yield Piece(between, end + indent) if goes_on else Piece("fixed", end)


def _parts(line: str) -> tuple[str, str, str]:
    """What comes before the text, the text, and what comes after."""
    text = line.lstrip(" \t\ufeff")
    return line[: len(line) - len(text)], (words := text.rstrip()), text[len(words) :]
