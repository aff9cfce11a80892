"""A text as its sentences, and what lies between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from stylesteer.files.documents.names import signs
from stylesteer.files.documents.parsing import Parser
from stylesteer.files.documents.pieces import (
    LINE,
    LINE_END,
    OBJECT,
    Piece,
    divided,
    left_alone,
    passages,
    plain,
    raw,
)
from stylesteer.packs import paragraphs
from stylesteer.packs.documents.sentence import Sentence
from stylesteer.packs.results import Result, flag_of

# A capital, but not that of the speaker, as in: "Why?" Tom asked.
_NEW_SENTENCE = re.compile(r" +[A-Z](?!\w* (?:said|says|asked|asks|replied|wrote|shouted)\b)")


class Rewritten(NamedTuple):
    versions: tuple[str, ...]  # the output and then its alternatives, as the document has them
    reasons: tuple[str, ...]


Done = dict[tuple[tuple[Piece, ...], bool], Rewritten]  # by a sentence's key


class Outline:
    def __init__(
        self, pieces: Iterable[Piece], parser: Parser, split_above: int = 0, opens: bool = True
    ) -> None:
        """A passage of up to `split_above` characters is one sentence, and the model reads it as
        it is, as in a benchmark. `opens` is false for a later part of a document."""
        self.parts: list[str | Sentence] = []
        self._left: list[tuple[int, str]] = []  # the line of each thing left alone, and its kind
        self._starts: list[int] = []  # the line of each sentence
        line = 0
        for part, is_sentence, whole in _parts(pieces, split_above):
            opens |= parser.format == "lines" and line not in self._starts[-1:]
            made = Sentence(part, parser.escape, not whole, opens) if is_sentence else raw(part)
            opens &= not any(map(str.isalpha, raw(part)))
            self.parts.append(made)
            self._starts += [line] * is_sentence
            for piece in part:
                self._left += [(line, piece.left)] if piece.left else []
                line += len(LINE_END.findall(piece.raw))
        self.next_opens = opens  # for the part of the document that comes next
        self.sentences = [part for part in self.parts if isinstance(part, Sentence)]
        self.source = "".join(each if isinstance(each, str) else each.raw for each in self.parts)
        self.left_alone = dict(Counter(kind for _, kind in self._left))

    def result(self, done: Done) -> Result:
        return _result(self.source, [*self._versions(done)], self.sentences, self.left_alone, done)

    def line_results(self, done: Done) -> Iterator[Result]:
        """A sentence's flag goes with the line on which it starts."""
        sources = [line.rstrip("\r\n") for line in LINE.findall(self.source)]
        sentences: defaultdict[int, list[Sentence]] = defaultdict(list)
        left: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for line, sentence in zip(self._starts, self.sentences, strict=True):
            sentences[line].append(sentence)
        for line, kind in self._left:
            left[line][kind] += 1
        versions = map(LINE_END.split, self._versions(done))
        for line, (source, *own) in enumerate(zip(sources, *versions, strict=False)):
            yield _result(source, own, sentences[line], left[line], done)

    def _versions(self, done: Done) -> Iterator[str]:
        """The whole text in each version. A sentence with too few versions repeats its first."""
        parts = [(e,) if isinstance(e, str) else done[e.key].versions for e in self.parts]
        for number in range(max(map(len, parts), default=1)):
            yield "".join(each[number if number < len(each) else 0] for each in parts)


def whole_lines(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """The shortest runs of lines that no sentence reaches out of."""
    run: list[Piece] = []
    for piece in pieces:
        for number, part in enumerate(LINE.findall(piece.raw) if piece.kind == "fixed" else ()):
            run.append(Piece("fixed", part, left=None if number else piece.left))
            if part.endswith(("\r", "\n")):
                yield run
                run = []
        if piece.kind != "fixed" or not piece.raw:
            run.append(piece)
    if raw(run):
        yield run


def _result(
    source: str,
    versions: Sequence[str],
    sentences: Sequence[Sentence],
    left_alone: Mapping[str, int],
    done: Done,
) -> Result:
    made = [(each, done[each.key]) for each in sentences]
    flag = flag_of((each.readable, own.reasons) for each, own in made)
    fates = Counter(
        "flagged" if own.reasons else "unchanged" if own.versions[0] == each.raw else "rewritten"
        for each, own in made
    )
    return Result(source, versions[0], flag, tuple(versions[1:]), dict(fates), dict(left_alone))


def _parts(pieces: Iterable[Piece], split_above: int) -> Iterator[tuple[list[Piece], bool, bool]]:
    """Each part, whether it is a sentence, and whether that is a whole short passage."""
    for is_prose, run in passages(pieces):
        if not is_prose:
            yield run, False, False
            continue
        text = plain(run)
        whole = len(text) <= split_above and text == " ".join(text.split())
        whole = whole and bool(text.strip(f"{OBJECT}. "))
        parts = _divided(run, [(0, len(text))] if whole else _spans(run))
        for number, part in enumerate(parts):
            if number % 2 and any(each.kind == "break" for each in part):
                yield [*left_alone(raw(part), "unsure")], False, False
            elif number % 2 and not whole and len(plain(part)) > paragraphs.LONGEST_SENTENCE:
                yield [Piece("fixed", raw(part), left="long")], False, False
            elif 1 < number == len(parts) - 2 and _is_signature(parts[number - 1], part):
                yield [Piece("fixed", raw(part), left="name")], False, False
            else:
                yield part, bool(number % 2 and part), whole


def _is_signature(before: Sequence[Piece], last: Sequence[Piece]) -> bool:
    """Whether a passage's last sentence is only a name, as in: Running late. - Dan"""
    text = plain([*before, *last]).strip()
    return signs(text) and not (text[0].isalnum() and text.endswith((".", "!")))


def _spans(passage: Sequence[Piece]) -> Iterator[tuple[int, int]]:
    """Of the sentences. One may end with the stop that is inside a quotation."""
    text, start = plain(passage), 0
    ends = [
        end
        for piece, end in zip(passage, accumulate(len(e.plain) for e in passage), strict=True)
        if piece.left == "quotation"
        and paragraphs.QUOTED_STOP.search(piece.text[-3:].replace(",", ""))
        and _NEW_SENTENCE.match(text, end)
    ]
    for end in [*ends, len(text)]:
        yield from ((start + a, start + b) for a, b in paragraphs.spans(text[start:end]))
        start = end


def _divided(passage: Sequence[Piece], spans: Iterable[tuple[int, int]]) -> list[list[Piece]]:
    """What lies before the first sentence, that sentence, and so on in turn."""
    parts = divided(passage, spans)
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
