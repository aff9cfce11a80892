"""A sentence of a document: the plain text that a model reads, and its rewrite in its place."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stylesteer.files.documents.pieces import LINE_END, OBJECT, Escape, Piece, raw
from stylesteer.files.documents.protected import LOGIC, POSITIONAL, PROTECTED, whole_words
from stylesteer.packs.documents.marks import Mark, moved, nest_alike
from stylesteer.packs.paragraphs import LONGEST_SENTENCE, QUOTED_STOP

_BEFORE_A_WORD = re.compile(r"""(?<=\S) (?=[\w"'“‘($£€{%])""")
_TAIL = re.compile(r"[/#?.=-]\w+")  # would become part of an address
_READS_WELL = re.compile(r"[^\W_](?:[^\W_]|[ .&'’-])*|\$\d")  # The latter may be a price.
_SPECIAL = "{}%$`"  # A new one may break a template.


class Misfit(Exception):
    """A rewrite cannot take its source's place. The arguments are the reasons."""


class _Edit(NamedTuple):
    """Markup that goes into a rewrite. At one place, marks close before others open."""

    start: int
    order: tuple[int, int]
    end: int
    markup: str


class Sentence:
    def __init__(
        self,
        pieces: Sequence[Piece],
        escape: Escape | None,
        disguised: bool = True,
        opens: bool = True,
    ) -> None:
        """If `disguised`, the model reads a simple word in place of each protected span. It `opens`
        its text if no word comes before it."""
        self.pieces, self._escape, self.opens = tuple(pieces), escape, opens
        self.key = self.pieces, opens  # Sentences with one key get one rewrite.
        self.raw, self.readable = raw(pieces), "".join(each.text for each in pieces)
        kept = [each for each in pieces if each.kind == "kept"]
        shown = [each.text or OBJECT for each in kept]
        if disguised or (kept and len(self.readable) > 2 * LONGEST_SENTENCE):
            shown = _stand_ins(kept, self.readable)
        self._kept = [*zip(shown, kept, strict=True)]
        self._stand_ins = [each for each, piece in self._kept if each not in (piece.text, OBJECT)]
        self.text = ""  # what the model reads
        self._marks: list[Mark] = []
        self._wraps: list[tuple[int, str]] = []
        self._lay_out(iter(shown))

    def undisguised(self) -> "Sentence":
        return Sentence(self.pieces, self._escape, disguised=False, opens=self.opens)

    def faults(self, output: str) -> tuple[str, ...]:
        try:
            self.placed(output)
        except Misfit as misfit:
            return misfit.args
        return ()

    def explained(self, reason: str) -> str:
        """A check's reason in the document's words. Empty if it was only about a stand-in."""
        verb, _, things = reason.partition(" ")
        if verb != "lost":
            return self._revealed(reason)
        own = [*filter(None, map(self._without_stand_in, self._revealed(things).split(", ")))]
        return f"lost {', '.join(own)}" if own else ""

    def _without_stand_in(self, thing: str) -> str:
        """The checks read a stand-in's letter as part of a word, and its digits as a number."""
        if not self._stand_ins or re.search(rf"(?<!\d){re.escape(thing)}(?!\d)", self.readable):
            return thing
        letter = self._stand_ins[0][0]
        if letter + thing in self._stand_ins:
            return ""
        joined = re.search(rf"{re.escape(thing)}\d", self.text)
        return thing.removesuffix(letter) if joined else thing

    def _revealed(self, text: str) -> str:
        for shown, piece in self._kept[::-1]:  # X12 comes before X1.
            text = _name(piece).join(re.split(self._pattern(shown), text, flags=re.IGNORECASE))
        return text

    def placed(self, output: str) -> str:
        """The rewrite as the document must have it, on as many lines as its source."""
        if output == self.text:
            return self.raw
        output = LINE_END.sub(" ", output)
        if any(each.kind == "unseen" and LOGIC.match(each.raw) for each in self.pieces):
            raise Misfit("a template's condition is within it")
        if self._escape and not output.strip():
            raise Misfit("empty")
        if any(each.in_label for each in self.pieces) and not self.text.endswith("."):
            output = output.removesuffix(".")
        if self.text.endswith(":") and output.endswith("."):  # A list or code follows.
            output = f"{output[:-1]}:"
        edits = self._kept_in(output)
        edits += [*self._marks_in(output, edits), *self._wraps_in(output, edits)]
        entities = {ord(e.text): e.raw for e in self.pieces if len(e.text) == 1 and e.text > "\x7f"}
        place, parts = 0, []
        for edit in sorted([*edits, _Edit(len(output), (3, 0), len(output), "")]):
            text = output[place : edit.start]
            text = self._escape(text, self.raw).translate(entities) if self._escape else text
            parts += [text, edit.markup]
            place = edit.end
        return "".join(parts)

    def _lay_out(self, shown: Iterator[str]) -> None:
        opened: list[tuple[int, str | None]] = []
        for piece in self.pieces:
            place = len(self.text)
            if piece.kind == "open":
                opened.append((place, piece.raw))
            elif piece.kind == "close":
                start, opening = opened.pop() if opened else (0, None)
                if self.text[start:].strip() or opening is None:
                    self._marks.append(Mark(start, place, opening, piece.raw))
                else:
                    self._follow_a_word(opening + piece.raw)
            elif piece.kind == "unseen":
                self._follow_a_word(piece.raw)
            elif piece.kind == "wrap":
                self._wraps.append((place, piece.raw))
            # Text from a web page has no-break spaces, which a model and the checks stumble on.
            self.text += next(shown) if piece.kind == "kept" else piece.text.replace("\xa0", " ")
        self._marks += [Mark(start, len(self.text), each, None) for start, each in opened[::-1]]

    def _follow_a_word(self, markup: str) -> None:
        end = len(self.text.rstrip())
        start = self.text.rfind(" ", 0, end) + 1
        self._marks.append(Mark(start, end, "", " " * (end < len(self.text)) + markup))

    def _pattern(self, shown: str) -> str:
        """A whole word, unless the source too has it within one, as in {count}th."""
        apart = len(re.findall(whole_words(shown), self.text))
        joined = apart < sum(each == shown for each, _ in self._kept)
        return re.escape(shown) if joined else whole_words(shown)

    def _kept_in(self, output: str) -> list[_Edit]:
        edits, lost, rest = [], [], output
        for shown in sorted({shown for shown, _ in self._kept}, key=lambda e: (-len(e), e)):
            own = [piece for each, piece in self._kept if each == shown]
            found = [*re.finditer(self._pattern(shown), rest, re.IGNORECASE)]
            lost += [_name(own[0])] * (len(found) < len(own))
            for match, piece in zip(found, own, strict=False):
                # A quotation that ends with its own stop or comma needs no other after it.
                has_stop = piece.left == "quotation" and QUOTED_STOP.search(piece.text[-3:])
                end = match.end() + bool(has_stop and output.startswith((".", ","), match.end()))
                end = match.end() if output[match.start() : end] in self.text else end
                edits.append(_Edit(match.start(), (2, 0), end, piece.raw))
                rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
            if len(found) > len(own):
                raise Misfit(f"repeated {_name(own[0])}")
        if lost:
            raise Misfit(f"lost {', '.join(lost)}")
        if not self._kept:
            return edits
        if self._stand_ins and re.search(rf"{self._stand_ins[0][0]}\d", rest):
            raise Misfit("invented a placeholder")
        others = "".join(piece.text for piece in self.pieces if piece.kind != "kept")
        new = [each[0] for each in PROTECTED.finditer(rest)]
        new = new or [each for each in _SPECIAL if rest.count(each) > others.count(each)]
        if new:
            raise Misfit(f"invented {', '.join(each.strip() for each in new)}")
        for edit in edits:
            tail = _TAIL.match(output, edit.end)
            if tail and tail[0] not in self.text and "/" in edit.markup:
                raise Misfit(f"invented {edit.markup}{tail[0]}")
        before = [piece.raw for _, piece in self._kept if POSITIONAL.match(piece.raw)]
        placed = [each for each in edits if POSITIONAL.match(each.markup)]
        order = [output[each.start : each.end].casefold() for each in sorted(placed)]
        if order != [shown.casefold() for shown, piece in self._kept if piece.raw in before]:
            raise Misfit(f"changed the order of {', '.join(before)}")
        return edits

    def _marks_in(self, output: str, kept: Sequence[_Edit]) -> Iterator[_Edit]:
        found = []
        for mark in self._marks:
            new = moved(mark, self.text, output)
            if not new or any(e.start < edge < e.end for e in kept for edge in new[:2]):
                words = self._revealed(self.text[mark.start : mark.end])
                raise Misfit(f"lost the marked words {words.strip()}")
            found.append(new)
        if not nest_alike(self._marks, found):
            raise Misfit("marked words overlap")
        for number, mark in enumerate(found):
            yield _Edit(mark.start, (1, -number), mark.start, mark.opening or "")
            yield _Edit(mark.end, (0, number), mark.end, mark.closing or "")

    def _wraps_in(self, output: str, kept: Sequence[_Edit]) -> Iterator[_Edit]:
        """Each line gets the share of the rewrite that it had of the source."""
        spaces = [each.start() for each in _BEFORE_A_WORD.finditer(output)]
        spaces = [place for place in spaces if not any(e.start <= place < e.end for e in kept)]
        if len(spaces) < len(self._wraps):
            raise Misfit("too short for its lines")
        for number, (place, markup) in enumerate(self._wraps, 1):
            wanted = place * len(output) / len(self.text)
            free = spaces[: len(spaces) - (len(self._wraps) - number)]
            best = min(free, key=lambda each: abs(each - wanted))
            spaces = spaces[spaces.index(best) + 1 :]
            yield _Edit(best, (2, 0), best + 1, markup)


def _name(piece: Piece) -> str:
    """Of a protected span, in a flag. An element may have no text."""
    return piece.text.strip() or piece.raw


def _stand_ins(kept: Sequence[Piece], sentence: str) -> list[str]:
    """A model would fill in or tidy up protected spans, so it reads X1, X2 and so on: small models
    keep those more often than the spans, or [A] and [B]. Ordinary words stand for themselves."""
    taken = {each.upper() for each in re.findall(r"[A-Za-z](?=\d)", sentence)}
    letter = next((each for each in "XZYQWV" if each not in taken), "XQZ")
    return [
        e.text if _READS_WELL.fullmatch(e.text) and e.left != "quotation" else f"{letter}{n}"
        for n, e in enumerate(kept, 1)
    ]
