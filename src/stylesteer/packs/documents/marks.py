"""Find in a rewrite the words that were emphasised or linked in its source."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

from stylesteer.base.shorthand import spelt_out
from stylesteer.files.documents.protected import whole_words

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_PUNCTUATION = " .,;:!?…"

Span = tuple[int, int]


class Mark(NamedTuple):
    """A span of a sentence, and the markup on each side of it."""

    start: int
    end: int
    opening: str | None  # None where the mark reaches into another sentence
    closing: str | None


def moved(mark: Mark, source: str, output: str) -> Mark | None:
    """None if the output has no words that clearly stand for the marked ones."""
    span: Span | None
    if not (source[: mark.start].strip() or source[mark.end :].strip(_PUNCTUATION)):
        span = 0, len(output if mark.end == len(source) else output.rstrip(_PUNCTUATION))
    else:
        span = _same_words(mark, source, output) or _aligned(mark, source, output)
    if not span:
        return None
    apart = (mark.opening is None, output[: span[0]]), (mark.closing is None, output[span[1] :])
    if any(reaches_out and _WORD.search(between) for reaches_out, between in apart):
        return None
    return mark._replace(start=span[0], end=span[1])


def nest_alike(before: Sequence[Mark], after: Sequence[Mark]) -> bool:
    """Whether the marks nest in the same way in both. Inner marks are listed first."""

    def relation(inner: Mark, outer: Mark) -> str:
        if inner.end <= outer.start or outer.end <= inner.start:
            return "apart"
        return "within" if outer.start <= inner.start and inner.end <= outer.end else "crossing"

    pairs = zip(combinations(before, 2), combinations(after, 2), strict=True)
    return all(relation(*first) == relation(*second) for first, second in pairs)


def _same_words(mark: Mark, source: str, output: str) -> Span | None:
    phrase = source[mark.start : mark.end].strip()
    if not (bare := phrase.strip(_PUNCTUATION)):
        return None

    def places(words: str, text: str) -> list[Span]:
        pattern = re.escape(words) if within_a_word else whole_words(words)
        return [each.span() for each in re.finditer(pattern, text, re.IGNORECASE)]

    edges = (source[max(place - 1, 0) : place + 1] for place in (mark.start, mark.end))
    within_a_word = any(len(each) == 2 and each.isalnum() for each in edges)
    full = spelt_out(re.sub("['’]", "", bare) if "n't" in bare.replace("’", "'") else bare)
    for given, wanted in ((phrase, phrase), (bare, bare), (bare, full)):
        own, found = places(given, source), places(wanted, output)
        if own and len(found) == len(own):
            return found[min(sum(start < mark.start for start, _ in own), len(own) - 1)]
    return None


def _aligned(mark: Mark, source: str, output: str) -> Span | None:
    """The words in the same place, if the marked ones were changed apart from their neighbours."""
    before, after = ([*_WORD.finditer(text)] for text in (source, output))
    inside = [n for n, e in enumerate(before) if mark.start <= e.start() and e.end() <= mark.end]
    if not inside:
        return None
    first, last = inside[0], inside[-1] + 1
    old, new = ([each[0].casefold() for each in side] for side in (before, after))
    start = end = None
    for change, left, right, new_left, new_right in SequenceMatcher(None, old, new).get_opcodes():
        if left <= first < right and (change == "equal" or first == left):
            start = new_left + first - left
        if left < last <= right and (change == "equal" or last == right):
            end = new_right + last - right
    if start is None or end is None or not 0 < end - start <= 2 * len(inside) + 1:
        return None
    return after[start].start(), after[end - 1].end()
