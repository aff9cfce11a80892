"""Find the sentences of a text."""

import re
from collections.abc import Iterator

import sentencex

# Small models lose their place in anything longer.
LONGEST_SENTENCE = 300

_RUN = re.compile(r"[^\n\r\t\u2028\u2029]+")
# List marks, and an address that stands alone or is too long for a sentence.
_LEAD = re.compile(r"\s*(?:(?:[-*•>]|#+|\d{1,3}[.)])\s+|https?://(?:\S{200,}|\S+(?= *$))\s*)*")
# Those that the splitter lacks. They go on to a number or a word in lower case.
_ABBREVIATION = re.compile(r"\b(?:approx|apt|vol|incl|excl|esp|misc|qty|ref|tel|ext|max|min)\. +$")


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in spans(text)]


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Spaces, list marks and bare symbols lie outside them."""
    for run in _RUN.finditer(text):
        place = _LEAD.match(text, *run.span()).end()  # type: ignore[union-attr]
        for end in _ends(text, place, run.end()):
            while place < end:
                start = _LEAD.match(text, place, end).end()  # type: ignore[union-attr]
                sentence = _shortened(text[start : min(end, start + LONGEST_SENTENCE + 1)])
                if any(map(str.isalpha, sentence)):
                    yield start, start + len(sentence.rstrip())
                place = start + len(sentence)


def _ends(text: str, start: int, end: int) -> Iterator[int]:
    for found in sentencex.get_sentence_boundaries("en", text[start:end]):
        place = start + found["end_index"]
        if not (
            _ABBREVIATION.search(found["text"][-12:]) and not text[place : place + 1].isupper()
        ):
            yield place
    yield end


def _shortened(sentence: str) -> str:
    if len(sentence) <= LONGEST_SENTENCE:
        return sentence
    head = sentence[:LONGEST_SENTENCE]
    for breaks, earliest in ((("; ", ": ", ", ", "，"), LONGEST_SENTENCE // 4), ((" ",), 0)):
        if (place := max(map(head.rfind, breaks))) > earliest:
            return head[: place + 1]
    return head
