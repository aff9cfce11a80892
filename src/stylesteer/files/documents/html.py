"""HTML: the text between tags."""

import html
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from stylesteer.files.documents import tags
from stylesteer.files.documents.pieces import (
    LINE_END,
    Kind,
    Piece,
    as_label,
    passages,
    with_entities,
)

_SPACE = re.compile(r"([ \t\r\n\f]{2,}|[\t\r\n\f])")
_LABELS = re.compile(r"<(?:h[1-6]|title|th|td|dt|label|button|option|caption|summary|li)\b", re.I)
_GOES_ON = re.compile(r"\s*(?=[a-z]+\b(?![@.]\w))")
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
        self._add("start", tag, dict(attrs))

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

    def _add(
        self, kind: str, tag: str = "", attributes: dict[str, str | None] | None = None
    ) -> None:
        line, column = self.getpos()
        self.events.append(Event(self._starts[line - 1] + column, kind, tag, attributes or {}))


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
    done, depth, outer = 0, 0, found[0]  # `outer` is the element that is one piece.
    for event, end in zip(found, ends, strict=True):
        if depth:
            depth += (event.tag == outer.tag) * (1 if event.kind == "start" else -1)
        elif tags.starts_an_earlier_message(event.attributes):
            break
        elif event.kind == "start" and tags.whole_element(event.tag, event.attributes):
            outer, depth = event, 1
        if depth or end <= done:
            continue
        part = text[done:end]
        if event.kind == "end" and done < event.start:
            kind = tags.whole_element(outer.tag, outer.attributes) or "fixed"
            yield Piece(kind, part, shown(part) if kind == "kept" else "")
        elif event.kind == "text":
            yield from _text(part)
        elif event.tag == "br" and (wrap := _wrap_at(text, event.start, end)):
            yield Piece("wrap", text[done : (end := wrap)], " ")
        elif event.kind == "code":
            yield Piece("kept", part, " ".join(part.split()))
        else:
            yield Piece(
                tags.kind_of(event.tag, event.kind == "end") if event.tag else _OTHERS[event.kind],
                part,
            )
        done = end
    yield Piece("fixed", text[done:])


def _wrap_at(text: str, start: int, end: int) -> int | None:
    """Where the next word starts, if a <br> is in the middle of a sentence."""
    following = _GOES_ON.match(text, end)
    last = text[max(start - 2, 0) : start].rstrip(" ")[-1:]
    return following.end() if following and (last.isalnum() or last == ",") else None


def _text(text: str) -> Iterator[Piece]:
    for number, part in enumerate(_SPACE.split(text)):
        if number % 2:
            yield Piece("wrap" if LINE_END.search(part) else "text", part, " ")
        else:
            yield from with_entities(part)
