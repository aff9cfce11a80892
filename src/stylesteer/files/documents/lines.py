"""A document's pieces as lines, a bounded number at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from stylesteer.files.documents.pieces import Left, Piece, left_alone, plain, raw

_WINDOW = 900  # lines; at least a third of them are read ahead


@dataclass
class Line:
    """The words up to a line break or to anything fixed. There may be none."""

    margin: str  # the indent or list mark before them
    pieces: list[Piece]
    end: Piece

    @cached_property
    def text(self) -> str:
        return plain(self.pieces).strip()

    def leave(self, why: Left) -> None:
        self.pieces, self.text = [*left_alone(raw(self.pieces), why)], ""


def windows(pieces: Iterable[Piece]) -> Iterator[tuple[list[Line], bool]]:
    """Runs of lines that are judged together, and whether each is the document's last."""
    window: list[Line] = []
    for line in _lines(pieces):
        window.append(line)
        if len(window) == _WINDOW:
            places = range(_WINDOW // 3, 2 * _WINDOW // 3)
            last = max(places, key=lambda place: _separates(window[place]))
            yield window[: last + 1], False
            del window[: last + 1]
    yield window, True


def _lines(pieces: Iterable[Piece]) -> Iterator[Line]:
    margin = ""
    words: list[Piece] = []
    for piece in pieces:
        if piece.kind in ("fixed", "break"):
            yield Line(margin, words, piece)
            start = max(map(piece.raw.rfind, "\r\n>")) + 1
            margin, words = piece.raw[start:] if piece.raw or words else margin, []
        else:
            words.append(piece)
    yield Line(margin, words, Piece("fixed", ""))


def _separates(line: Line) -> tuple[bool, bool, int]:
    """Highest where a sentence is least likely to go on."""
    return line.end.kind == "fixed", line.text.endswith((".", "!", "?")), -len(line.text)
