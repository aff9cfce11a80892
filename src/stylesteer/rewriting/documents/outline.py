"""A text as its sentences, and what lies between them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from stylesteer.files.documents.pieces import (
    LINE,
    LINE_END,
    Escape,
    Piece,
    divided,
    passages,
    plain,
    raw,
)
from stylesteer.rewriting import paragraphs
from stylesteer.rewriting.documents.sentence import Sentence
from stylesteer.rewriting.packs.results import Result, flag_of


class Rewritten(NamedTuple):
    versions: tuple[str, ...]  # the output and then its alternatives, as the document has them
    reasons: tuple[str, ...]


Done = dict[tuple[Piece, ...], Rewritten]  # by a sentence's pieces


class Outline:
    def __init__(
        self, pieces: Iterable[Piece], escape: Escape | None, split_above: int = 0
    ) -> None:
        """A passage of up to `split_above` characters is one sentence."""
        self.parts: list[str | Sentence] = []
        for is_prose, run in passages(pieces):
            parts = _sentences(run, split_above) if is_prose else [run]
            self.parts += [Sentence(e, escape) if n % 2 else raw(e) for n, e in enumerate(parts)]
        self.sentences = [part for part in self.parts if isinstance(part, Sentence)]
        self._sources = [each if isinstance(each, str) else each.raw for each in self.parts]
        self.source = "".join(self._sources)

    def result(self, done: Done) -> Result:
        output, *alternatives = self._versions(done)
        flag = flag_of((each.readable, done[each.pieces].reasons) for each in self.sentences)
        return Result(self.source, output, flag, tuple(alternatives))

    def line_results(self, done: Done) -> Iterator[Result]:
        """A sentence's flag goes with the line on which it starts."""
        sources = [line.rstrip("\r\n") for line in LINE.findall(self.source)]
        starts = accumulate((len(LINE_END.findall(each)) for each in self._sources), initial=0)
        doubts: list[list[tuple[str, tuple[str, ...]]]] = [[] for _ in sources]
        for part, line in zip(self.parts, starts, strict=False):
            if isinstance(part, Sentence):
                doubts[line].append((part.readable, done[part.pieces].reasons))
        versions = map(LINE_END.split, self._versions(done))
        for source, own, output, *others in zip(sources, doubts, *versions, strict=False):
            yield Result(source, output, flag_of(own), tuple(others))

    def _versions(self, done: Done) -> Iterator[str]:
        """The nth has the nth version of each sentence, or else its output."""
        parts = [
            (each,) if isinstance(each, str) else done[each.pieces].versions for each in self.parts
        ]
        for number in range(max(map(len, parts), default=1)):
            yield "".join(each[number if number < len(each) else 0] for each in parts)


def whole_lines(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """The shortest runs of lines that no sentence reaches out of."""
    run: list[Piece] = []
    for piece in pieces:
        for part in LINE.findall(piece.raw) if piece.kind == "fixed" else ():
            run.append(Piece("fixed", part))
            if part.endswith(("\r", "\n")):
                yield run
                run = []
        if piece.kind != "fixed" or not piece.raw:
            run.append(piece)
    if raw(run):
        yield run


def _sentences(passage: Sequence[Piece], split_above: int) -> list[list[Piece]]:
    """What lies before the first sentence, that sentence, and so on in turn."""
    text = plain(passage)
    whole = 0 < len(text) <= split_above and text == " ".join(text.split())
    parts = divided(passage, [(0, len(text))] if whole else paragraphs.spans(text))
    # A mark at a sentence's edge belongs to the sentence if its other end does.
    for before, sentence, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        steps = ((each.kind == "open") - (each.kind == "close") for each in sentence)
        depths = [*accumulate(steps, initial=0)]
        for _ in range(-min(depths)):
            if before and before[-1].kind == "open":
                sentence.insert(0, before.pop())
        for _ in range(depths[-1] - min(depths)):
            if after and after[0].kind == "close":
                sentence.append(after.pop(0))
    return parts
