"""Plain text: `lines` has a text on each line, and `prose` has wrapped paragraphs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise

from stylesteer.files.documents.emails import is_formula, quoted_lines
from stylesteer.files.documents.pieces import Piece

_ITEM = re.compile(r"(?:[-*+•–]|#+|\d{1,3}[.)]|\(?[a-z]\))\s")
_FENCE = re.compile(r"(```|~~~) ?[\w+-]*")
_FIELD = re.compile(r"\w+: ")
_LONG_WORD = re.compile(r"\S{40}")  # such as a URL, which no wrapping breaks
_ENDS_A_SENTENCE = re.compile(r"""[.!?…:。！？]["'”’)\]]*$""")
_LEADS_ON = re.compile(
    r"(?:,|\b(?:a|an|the|and|or|but|of|to|for|with|from|at|by|not|is|are|was|our|your|my))$"
)
_NARROWEST = 25  # characters; nobody wraps text narrower than this
_SAMPLE = 200  # lines


def parse_lines(lines: Iterable[str]) -> Iterator[Piece]:
    for line, quoted in quoted_lines(lines, whole=False):
        yield from _line(line, quoted or not line.strip())


def parse_prose(lines: Iterable[str]) -> Iterator[Piece]:
    code = set(_code(lines := list(lines)))
    marked = (
        (line, quoted or number in code or not any(map(str.isalnum, line)))
        for number, (line, quoted) in enumerate(quoted_lines(lines, whole=True))
    )
    for left_alone, run in groupby(marked, lambda each: each[1]):
        group = [line for line, _ in run]
        yield from (Piece("fixed", line) for line in group) if left_alone else _paragraph(group)


def looks_wrapped(lines: Iterable[str]) -> bool:
    """Some run of lines stops in the middle of a sentence, near a common width, and then ends."""
    stripped = (line.strip() for line in islice(lines, _SAMPLE))
    for filled, run in groupby(stripped, bool):
        paragraph = list(run)
        breaks = [pair for pair in pairwise(paragraph) if not _ENDS_A_SENTENCE.search(pair[0])]
        width = max(map(len, paragraph))
        wrapped = [
            _LEADS_ON.search(line) or (_is_full(line, after, width) and after[0].islower())
            for line, after in breaks
        ]
        ends = filled and _ENDS_A_SENTENCE.search(paragraph[-1])
        if ends and 2 * sum(map(bool, wrapped)) > len(wrapped):
            return True
    return False


def _code(lines: Sequence[str]) -> Iterator[int]:
    """The numbers of the lines that are fenced, or indented after a line that leads to them."""
    opening, indented, before = None, False, ""
    for number, line in enumerate(lines):
        mark = found[1] if (found := _FENCE.fullmatch(line.strip())) else ""
        if opening is None and mark:
            opening = number, mark
        elif opening and mark == opening[1]:
            yield from range(opening[0], number + 1)
            opening = None
        if line.strip():
            follows = indented or (before.endswith(":") and not lines[number - 1].strip())
            indented = follows and line.startswith(("    ", "\t")) and not _ITEM.match(line.strip())
            yield from [number] * indented
            before = line.strip()


def _parts(line: str) -> tuple[str, str, str]:
    """What comes before the text, the text, and what comes after."""
    text = line.lstrip(" \t\ufeff")
    return line[: len(line) - len(text)], (words := text.rstrip()), text[len(words) :]


def _line(line: str, left_alone: bool) -> Iterator[Piece]:
    before, text, after = _parts(line)
    if left_alone:
        yield Piece("fixed", line)
    else:
        yield from (Piece("fixed", before), Piece("text", text, text), Piece("fixed", after))


def _paragraph(lines: Sequence[str]) -> Iterator[Piece]:
    parts = [*map(_parts, lines)]
    width = max((len(a + b) for a, b, _ in parts if not _LONG_WORD.search(b)), default=0)
    yield Piece("fixed", parts[0][0])
    for (before, text, after), (indent, following, _) in pairwise(parts):
        yield Piece("text", text, text)
        wrapped = _continues(before + text, following, width)
        yield Piece("wrap", after + indent, " ") if wrapped else Piece("fixed", after + indent)
    yield Piece("text", parts[-1][1], parts[-1][1])
    yield Piece("fixed", parts[-1][2])


def _continues(line: str, following: str, width: int) -> bool:
    """A short line before a capital is a heading, a label or part of an address."""
    are_fields = _FIELD.match(line.strip()) and _FIELD.match(following)
    if not following or are_fields or _ITEM.match(following) or is_formula(line):
        return False
    return (
        following[0].islower() or bool(_LEADS_ON.search(line)) or _is_full(line, following, width)
    )


def _is_full(line: str, following: str, width: int) -> bool:
    # People who wrap by hand stop a little early.
    return width >= _NARROWEST and len(line) + 1 + len(following.split()[0]) > 0.85 * width
