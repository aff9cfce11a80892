"""Find the sentences of a text."""

import re
from collections.abc import Callable, Iterator

# Small models lose their place in anything longer.
LONGEST_SENTENCE = 300

_RUN = re.compile(r"[^\n\r\t\u2028\u2029]+")
# List marks, and an address that stands alone or is too long for a sentence.
_LEAD = re.compile(
    r"\s*(?:(?:[-*•>]|#+|\[[ xX]\]|\d{1,3}[.)])\s+|https?://(?:\S{200,}|\S+(?= *$))\s*)*"
)
# Abbreviations that sentencex lacks. Unless a capital follows, they do not end a sentence.
_ABBREVIATION = re.compile(r"\b(?:approx|apt|vol|incl|excl|esp|misc|qty|ref|tel|ext|max|min)\. +$")
QUOTED_STOP = re.compile(r"""[.!?,…] ?["'”’»]$""")
# Where a run-on sentence has a whole one on each side.
_CLAUSE = re.compile(
    r"; |，|(?:, | (?=(?:and|but|so) ))(?=(?:(?:and|but|so|then|also|plus|anyway) ){1,2}"
    r"(?:i|we|you|u|he|she|they|it|there)\b)|, (?=but )",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    """For a model to learn from. One that is too long is cut anywhere."""
    return [text[start:end] for start, end in _spans(text, _cut_anywhere)]


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence's start and end, without spaces, list marks and bare symbols.

    One that is too long is cut between whole clauses. If it has none, it stays too long.
    """
    return _spans(text, _cut_at_a_clause)


def _spans(text: str, cut: Callable[[str, int, int], int]) -> Iterator[tuple[int, int]]:
    for run in _RUN.finditer(text):
        place = _LEAD.match(text, *run.span()).end()  # type: ignore[union-attr]
        for end in _ends(text, place, run.end()):
            while place < end:
                start = _LEAD.match(text, place, end).end()  # type: ignore[union-attr]
                place = end if end - start <= LONGEST_SENTENCE else cut(text, start, end)
                if any(map(str.isalpha, sentence := text[start:place])):
                    yield start, start + len(sentence.rstrip())


def _ends(text: str, start: int, end: int) -> Iterator[int]:
    import sentencex

    for found in sentencex.get_sentence_boundaries("en", text[start:end]):
        place = start + found["end_index"]
        abbreviated = _ABBREVIATION.search(found["text"][-12:])
        if not abbreviated or text[place : place + 1].isupper():
            yield place
    yield end


def _cut_at_a_clause(text: str, start: int, end: int) -> int:
    place = None
    for found in _CLAUSE.finditer(text, start, end):
        if found.start() >= start + LONGEST_SENTENCE:
            return place or found.end()
        place = found.end()
    return place or end


def _cut_anywhere(text: str, start: int, end: int) -> int:
    head = text[start : start + LONGEST_SENTENCE]
    for breaks, earliest in ((("; ", ": ", ", ", "，"), LONGEST_SENTENCE // 4), ((" ",), 0)):
        if (place := max(map(head.rfind, breaks))) > earliest:
            return start + place + 1
    return start + len(head)
