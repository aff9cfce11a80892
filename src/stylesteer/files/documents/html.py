"""HTML: the text between tags."""

import html
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from stylesteer.files.documents import tags
from stylesteer.files.documents.pieces import LINE_END, Kind, Piece, as_label, left_alone, passages

_SPACE = re.compile(r"([ \t\r\n\f]{2,}|[\t\r\n\f])")
_ENTITY = re.compile(r"(&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,31});)")
_LABELS = re.compile(r"<(?:h[1-6]|title|th|td|dt|label|button|option|caption|summary|li)\b", re.I)
_INDENT = re.compile(r"[ \t\r\n\f]*")
_OTHERS: dict[str, Kind] = {"comment": "unseen", "other": "fixed"}
_TAG = re.compile(r"<[^<>]*>")


class Event(NamedTuple):
    start: int
    kind: str  # start, end, text, comment, code or other
    tag: str = ""
    attributes: dict[str, str | None] = {}


class _Tokenizer(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.events: list[Event] = []
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.feed(text)
        # What is left is a tag or comment with no end, or else the last words.
        self._add("other" if "<" in self.rawdata else "text")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("start", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        is_inline = tags.kind_of(tag, False) != "fixed"
        self._add("comment" if is_inline else "other", tag if tag == "br" else "")

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("comment")

    def handle_decl(self, decl: str) -> None:
        self._add("other")

    def handle_pi(self, data: str) -> None:
        self._add("code" if data.startswith(("=", "php echo")) else "other")

    def unknown_decl(self, data: str) -> None:
        self._add("other")

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        try:
            return super().parse_marked_section(i, report)
        except AssertionError:  # Browsers read an unknown one as a comment.
            return self.parse_bogus_comment(i)

    def _add(self, kind: str, tag: str = "", attrs: Iterable[tuple[str, str | None]] = ()) -> None:
        line, column = self.getpos()
        self.events.append(Event(self._starts[line - 1] + column, kind, tag, dict(attrs)))


def parse(lines: Iterable[str]) -> Iterator[Piece]:
    is_label = False
    for is_prose, run in passages(_pieces("".join(lines))):
        yield from as_label(run) if is_prose and is_label else run
        is_label = bool(_LABELS.match(run[-1].raw))


def escape(text: str, source: str) -> str:
    return html.escape(text, quote=False)


def events(text: str) -> list[Event]:
    return _Tokenizer(text).events


def shown(element: str) -> str:
    """The text of a kept element."""
    return " ".join(html.unescape(_TAG.sub("", element)).split())


def _pieces(text: str) -> Iterator[Piece]:
    found = [Event(0, "other"), *events(text)]
    ends = [each.start for each in found[1:]] + [len(text)]
    around = tags.OpenElements()
    done, level = 0, 0
    outer = None  # the element that is one piece, which has `level` others around it
    for event, end in zip(found, ends, strict=True):
        steps = {"start": around.start, "end": around.end}
        depth = steps[event.kind](event.tag) if event.kind in steps else None
        if outer and depth is not None and depth <= level:
            is_its_own = event.kind == "end" and depth == level
            yield from _whole(outer, text[done : (done := end if is_its_own else event.start)])
            outer = None
        if outer or end <= done:
            continue
        if event.attributes.get("id") in tags.EARLIER_MESSAGE:
            yield from left_alone(text[done:], "quote", shown)
            return
        if event.kind == "start" and tags.whole_element(event.tag, event.attributes):
            outer, level = event, depth or 0
            continue
        part = text[done:end]
        if event.kind == "text":
            yield from _text(part)
        elif event.tag == "br":
            end = _INDENT.match(text, end).end()  # type: ignore[union-attr]
            yield Piece("break", text[done:end])
        elif event.kind == "code":
            yield Piece("kept", part, " ".join(part.split()))
        elif event.tag:
            yield Piece(tags.kind_of(event.tag, event.kind == "end"), part)
        else:
            yield Piece(_OTHERS[event.kind], part)
        done = end
    yield from _whole(outer, text[done:]) if outer else [Piece("fixed", text[done:])]


def _whole(start: Event, element: str) -> Iterator[Piece]:
    kind, why = tags.whole_element(start.tag, start.attributes) or ("fixed", None)
    if kind == "fixed":
        yield from left_alone(element, why or "code", shown)
    else:
        yield Piece(kind, element, shown(element) if kind == "kept" else "", left=why)


def _text(text: str) -> Iterator[Piece]:
    for number, part in enumerate(_SPACE.split(text)):
        if number % 2:
            yield Piece("wrap" if LINE_END.search(part) else "text", part, " ")
        else:
            for each in filter(None, _ENTITY.split(part)):
                yield Piece("text", each, html.unescape(each) if _ENTITY.fullmatch(each) else each)
