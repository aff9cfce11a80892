"""Cut text into sentences, in such a way that joining the pieces gives it back."""

import re
from collections.abc import Iterator
from functools import cache

# Small models lose their place in anything longer.
LONGEST_SENTENCE = 300

_END = re.compile(r"""(\S*?)([.!?…।؟]+)["'”’)\]]*(?=\s)|[。！？]+[」』”]*|(?=[\n\t\u2028\u2029])""")
# List marks, and an address that stands alone or is too long for a sentence.
_LEAD = re.compile(
    r"\s*(?:(?:[-*•>]|#+|\d{1,3}[.)])\s+|https?://(?:\S{200,}|\S+(?= *$))\s*)*", re.M
)
_INITIALS = re.compile(r"[^\W\d](?:\.[^\W\d])+|[A-HJ-Z]")


def pieces(text: str) -> list[tuple[str, bool]]:
    """Each piece, and whether it is a sentence. Spaces, list marks and bare symbols are not."""
    found, place = [], 0
    while place < len(text):
        start = _LEAD.match(text, place).end()  # type: ignore[union-attr]
        end = next(_ends(text, start), len(text))
        sentence = _shortened(text[start:end]).rstrip()
        found += [(text[place:start], False), (sentence, any(map(str.isalpha, sentence)))]
        place = start + len(sentence)
    return [piece for piece in found if piece[0]]


def sentences(text: str) -> list[str]:
    return [piece for piece, is_sentence in pieces(text) if is_sentence]


def _ends(text: str, start: int) -> Iterator[int]:
    for match in _END.finditer(text, start, start + LONGEST_SENTENCE + 1):
        word, marks = (match[1] or "").lstrip("\"'“‘(["), match[2]
        short = marks == "." and (word in _abbreviations() or _INITIALS.fullmatch(word))
        # An ellipsis, or a quoted question, may stand in the middle of a sentence.
        open_ended = marks and (marks in ("…", "...") or not match[0].endswith(marks))
        if not short and not (open_ended and text[match.end() :].lstrip()[:1].islower()):
            yield match.end()


def _shortened(sentence: str) -> str:
    if len(sentence) <= LONGEST_SENTENCE:
        return sentence
    head = sentence[:LONGEST_SENTENCE]
    for breaks, earliest in ((("; ", ": ", ", ", "，"), LONGEST_SENTENCE // 4), ((" ",), 0)):
        if (place := max(map(head.rfind, breaks))) > earliest:
            return head[: place + 1]
    return head


@cache
def _abbreviations() -> frozenset[str]:
    from sacremoses.corpus import NonbreakingPrefixes

    listed = (word for word in NonbreakingPrefixes().words("en") if len(word) > 1)
    return frozenset(word for word in listed if " " not in word)
