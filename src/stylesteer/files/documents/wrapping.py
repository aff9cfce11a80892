"""Tell a line break within a sentence from one between two messages.

No single sign is sure, so each is weighed. The weights are rough log odds that a sentence goes on.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from stylesteer.files.documents import words
from stylesteer.files.documents.lines import Line
from stylesteer.files.documents.names import closes, is_goodbye, is_greeting, may_sign, stands_alone
from stylesteer.files.documents.pieces import Piece, raw

ITEM = re.compile(r"(?:[-*+•–]|#+|\d{1,3}[.)]|\(?[a-z]\))\s")
_FIELD = re.compile(r"[\w-]+: ")
_ENDS_A_SENTENCE = re.compile(r"""[.!?…:。！？]["'”’)\]]*$""")
_ABBREVIATION = re.compile(r"\b(?:mrs?|ms|dr|prof|e\.g|i\.e|vs|approx|incl|cf|fig)\.$", re.I)
_FULL_STOP = re.compile(r"""[^\s.]\.["'”’)]*(?: |$)|\w:$""")
_STOP = re.compile(r"""[^\s.][.!?]["'”’)]*(?: |$)""")
_OPEN_BRACKET = re.compile(r"\(\w[^()]*+$")
_LONGEST_WORD = 40  # A longer one, such as a URL, overruns any margin.
_NARROWEST, _WIDEST = 25, 200  # Nobody wraps text outside these widths.
_USUAL = 36  # and few below this one
_ALIKE = 10  # Paragraphs whose widths differ by no more than this may share a margin.
_NEVER = -100.0
_APART, _JOINED = -0.75, 0.25  # Between these odds, a break is left undecided.
_NEGATION = 3.0

_LAST_WORD = (
    (words.NEVER_LAST, 4.5),
    (words.NEGATIONS, _NEGATION),
    ({"in", "on", "by", "need", "want", "would", "can", "do", "is"}, 0.8),
    (words.SELDOM_LAST, 1.8),
    (words.OFTEN_LAST, -1.5),
)
_FIRST_WORD = (
    (words.INTERJECTIONS, -2.5),
    (words.OFTEN_FIRST, -1.3),
    ({"in", "on", "at", "for", "as", "be", "and"}, 1.3),
    (words.NEVER_FIRST, 2.3),
    ({"the", "that", "this"}, -0.4),
)


@dataclass(frozen=True)
class _Break:
    line: Line  # that it ends
    width: int  # of its paragraph
    is_full: bool  # The next word would hardly have fitted.
    is_forced: bool  # It would not have fitted, though another line is longer.
    odds: float  # by the words around it
    evidence: float  # that those words give for all text of this width being wrapped
    limits: tuple[float, float]  # of the odds that leave it undecided


def decide_breaks(window: Sequence[Line]) -> None:
    """Make each line break a wrap, or fix it. One that could be either stays a break."""
    breaks = [each for paragraph in _paragraphs(window) for each in _breaks(paragraph)]
    evidence: defaultdict[int, float] = defaultdict(float)
    forced = Counter(each.width for each in breaks if each.is_forced)
    for each in breaks:
        evidence[each.width] += each.evidence
    for line in window:
        if line.end.kind == "break":
            line.end = Piece("fixed", line.end.raw)
    for each in breaks:
        alike = range(each.width - _ALIKE, each.width + _ALIKE + 1)
        # An even edge counts for only so much, since messages made from one pattern have it too.
        edge = min(1.5 * (sum(forced[width] for width in alike) - each.is_forced), 4)
        others = edge + sum(evidence.get(width, 0) for width in alike) - each.evidence
        if each.is_full:
            odds = each.odds + max(-9, min(others, 4.5)) - 1.5 * (each.width < _USUAL)
        else:
            odds = each.odds + max(-9, min(others - edge, 1.5)) - 2.5
        apart, joined = each.limits
        if odds > apart:
            each.line.end = Piece("wrap" if odds > joined else "break", each.line.end.raw, " ")


def _paragraphs(window: Sequence[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in window:
        paragraph += [line] if line.text else []
        if line.end.kind != "break" or not line.text or line is window[-1]:
            yield paragraph
            paragraph = []


def _breaks(paragraph: Sequence[Line]) -> Iterator[_Break]:
    sources = [line.margin + raw(line.pieces) for line in paragraph]
    fitted = (e for e in sources if max(map(len, e.split()), default=0) < _LONGEST_WORD)
    width = max(map(len, fitted), default=0)
    in_item = False
    texts = [*(line.text for line in paragraph), ""]
    alone = [*(stands_alone(one) or closes(one, two) for one, two in pairwise(texts)), False]
    for number, (line, following) in enumerate(pairwise(paragraph)):
        source = sources[number]
        needed = len(source) + 1 + len(raw(following.pieces).lstrip().partition(" ")[0])
        # People who wrap by hand stop a little early.
        is_full = _NARROWEST <= width <= _WIDEST and needed > 0.85 * width
        in_item = bool(ITEM.match(source.lstrip())) or (in_item and bool(line.margin))
        hangs = in_item and bool(following.margin)
        odds = _odds(line.text, following.text) + 3 * hangs
        odds += 2 * _leaves_open(line)
        limits = _limits(line.text, following.text, is_full or hangs)
        if closes(line.text, following.text):
            odds = _NEVER
        elif not is_full and (alone[number] or alone[number + 1]):
            odds = odds if _negates(line.text) and not is_goodbye(following.text) else _NEVER
        elif alone[number + 1]:  # A name may end a wrapped sentence, but an address stays whole.
            is_address = alone[number + 2] or any(map(str.isdigit, following.text))
            odds -= 6 if is_address else 0 if _ending(line.text) > 0 else 3
        is_open = odds > _NEVER / 2 and not _ends_a_sentence(line.text)
        evidence = max(-2.5, min(odds, 3)) if is_full else 1 if odds > 2.5 else -0.8
        is_forced = is_open and is_full and needed > width > len(source)
        yield _Break(line, width, is_full, is_forced, odds, evidence * is_open, limits)


def _limits(line: str, following: str, looks_wrapped: bool) -> tuple[float, float]:
    if _ends_a_sentence(line):  # Nothing depends on this break.
        return 0, 0
    if _negates(line):  # Either mistake reverses the meaning, so other signs must show a wrap.
        return _NEVER / 2, _NEGATION if looks_wrapped else inf
    if line.endswith(",") and may_sign(following):  # a signature, or the last of a list
        return _NEVER / 2, inf
    return _APART, _JOINED


def _negates(line: str) -> bool:
    last = words.words_of(line[-40:])[-1:]
    return line[-1].isalpha() and last[0].lower() in words.NEGATIONS


def _leaves_open(line: Line) -> bool:
    """A bracket, emphasis or a link."""
    marks = sum((each.kind == "open") - (each.kind == "close") for each in line.pieces)
    return marks > 0 or bool(_OPEN_BRACKET.search(line.text))


def _ends_a_sentence(text: str) -> bool:
    return bool(_ENDS_A_SENTENCE.search(text[-10:])) and not _ABBREVIATION.search(text[-10:])


def _odds(line: str, following: str) -> float:
    before, after = words.words_of(line), words.words_of(following)
    are_fields = _FIELD.match(line) and _FIELD.match(following)
    if not (before and after) or are_fields or ITEM.match(following) or is_greeting(line):
        return _NEVER
    if _ends_a_sentence(line):
        return -3
    odds = _ending(line) + _opening(after, following.endswith("?"))
    if line[-1].isalpha():
        odds += _pairing(before, after[0].lower())
    if after[0][0].isupper() and after[0].partition("'")[0] != "I":
        is_common = after[0].lower() in words.SAYS_SOMETHING or after[0] in ("The", "A")
        odds -= 3 if is_common else odds <= 0  # Any other may be a name.
    elif after[0][0].islower() and _STOP.split(line)[-1][:1].isupper():
        odds += 1.5  # This writer starts sentences with a capital,
    # and this one ends them with a stop.
    odds += 1.5 if _FULL_STOP.search(following) else 0.4 * bool(_STOP.search(following))
    odds += 1.2 * bool(_STOP.search(line))
    # The lines of a list often start or end alike.
    return odds - 2 * sum(before[end].lower() == after[end].lower() for end in (0, -1))


def _ending(line: str) -> float:
    if _ABBREVIATION.search(line[-10:]):
        return 4.5
    if line.endswith((",", ";", "-", "–", "—", "(")):
        return 1.8
    if not line[-1].isalnum():
        return -2 if line[-1] > "\u2600" and line[-1] != "\ufffc" else -0.5  # an emoji
    last = words.words_of(line[-40:])[-1]
    last = last if last == "A" else last.lower()  # as in "plan A"
    return next((odds for kind, odds in _LAST_WORD if last in kind), -0.5)


def _pairing(before: Sequence[str], first: str) -> float:
    """For two words that belong together, though each may be at the edge of a message."""
    last = before[-1].lower()
    if last in words.BEFORE_A_CLAUSE and first in words.SUBJECTS:
        return 1.5 if {"what", "as", "like"} & {e.lower() for e in before[-4:]} else 3.0
    return 1.5 * (last in words.PREPOSITIONS and (first in words.DAYS or first[0].isdigit()))


def _opening(found: Sequence[str], asks: bool) -> float:
    first, second, *_ = *(word.lower() for word in found[:2]), ""
    if second.endswith("'s") and first in ("the", "my", "our", "ur"):  # a subject and its verb
        return -1.3
    if first in words.AUXILIARIES:  # before its subject in a question, and else after it
        return -2.5 if asks or second in words.SUBJECTS else 1 - (first in ("have", "do"))
    is_a_rest = len(found) == 1 or first.endswith(("ed", "ly"))
    return next((odds for kind, odds in _FIRST_WORD if first in kind), 1.0 * is_a_rest)
