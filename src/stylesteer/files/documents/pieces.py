"""A document as a flat run of pieces. Joining their `raw` gives it back."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
LINE_END = re.compile(r"\r\n|\r|\n")
# Stands for a kept piece in plain text, so that nothing looks for sentences inside it.
OBJECT = "\ufffc"
_FEWEST_LABEL_WORDS = 3

Kind = Literal[
    "fixed",  # no prose; it also ends a passage, which is a run of all the other kinds
    "text",
    "wrap",  # a line break between two words, with the indent after it
    "break",  # a line break that may be a wrap; it stays one if `wrapping` cannot tell
    "kept",  # reads as a word, but must not change: code, an address, a placeholder
    "open",  # the start of an inline mark, such as emphasis or a link
    "close",
    "unseen",  # stands among the words, and has none: an image, a comment
]
# Why words are left alone. A piece with such a reason is counted, and the user is told.
Left = Literal[
    "quotation", "quote", "greeting", "name", "header", "label", "code", "marked", "long", "unsure"
]


class Piece(NamedTuple):
    kind: Kind
    raw: str
    text: str = ""  # as a reader sees it
    in_label: bool = False  # in a heading, a table's cell or the like, which needs no full stop
    left: Left | None = None

    @property
    def plain(self) -> str:
        if self.kind == "fixed":
            return "\n" if self.raw else ""
        return OBJECT if self.kind == "kept" else self.text


# Makes new text safe among a format's markup. It also gets the sentence that the text replaces.
Escape = Callable[[str, str], str]


def raw(pieces: Iterable[Piece]) -> str:
    return "".join(piece.raw for piece in pieces)


def plain(pieces: Iterable[Piece]) -> str:
    return "".join(piece.plain for piece in pieces)


def left_alone(source: str, why: Left, shown: Callable[[str], str] = str) -> Iterator[Piece]:
    """A fixed piece for each line. One that has no words to be `shown` is not counted."""
    for line in LINE.findall(source):
        yield Piece("fixed", line, left=why if has_words(shown(line)) else None)


def has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def passages(pieces: Iterable[Piece]) -> Iterator[tuple[bool, list[Piece]]]:
    """Each run of pieces, and whether it is prose."""
    for is_prose, run in groupby(pieces, lambda piece: piece.kind != "fixed"):
        yield is_prose, list(run)


def as_label(pieces: Sequence[Piece]) -> list[Piece]:
    """A heading or a table's cell. One of a word or two names a thing, and has no style."""
    if len(plain(pieces).split()) < _FEWEST_LABEL_WORDS:
        return [Piece("fixed", raw(pieces), left="label" if has_words(plain(pieces)) else None)]
    return [piece._replace(in_label=True) for piece in pieces]


def divided(pieces: Sequence[Piece], spans: Iterable[tuple[int, int]]) -> list[list[Piece]]:
    """What lies before, in, between and after the spans of the plain text, in turn. A mark at the
    edge of a span is outside it."""
    edges = [edge for span in spans for edge in span]
    parts: list[list[Piece]] = [[]]
    place = 0
    for piece in pieces:
        rest: Piece | None = piece
        while rest:
            inside, size = len(parts) % 2 == 0, len(rest.plain)
            edge = edges[len(parts) - 1] if len(parts) <= len(edges) else None
            if edge is not None and place >= edge and (inside or size):
                parts.append([])
                continue
            head, rest = rest, None
            if edge is not None and place < edge < place + size and head.raw == head.plain:
                halves = head.raw[: edge - place], head.raw[edge - place :]
                head, rest = (piece._replace(raw=each, text=each) for each in halves)
            parts[-1].append(head)
            place += len(head.plain)
    return parts + [[] for _ in range(len(edges) + 1 - len(parts))]
