"""The parts of an email that are not the writer's prose: quotes, headers, greeting, signature."""

import re
from collections.abc import Iterable, Iterator

from stylesteer.files.documents.pieces import OBJECT, Piece, fixed, plain

_NAME = rf"(?:[A-ZÀ-Þ][\w.'’-]*|[{{$%\[<]\S+(?: \S*[}}\]>])*|{OBJECT})"
_ANYONE = r"(?i:there|all|team|everyone|everybody|guys|folks|sir|madam|customer|again|and|or|&)"
_GREETING = re.compile(
    r"(?i:hi|hiya|hello|hey|dear|greetings|(?:good )?(?:morning|afternoon|evening))"
    rf"(?:(?:,? (?:{_NAME}|{_ANYONE})){{0,5}} ?[,!:.]?|,? (?i:m[rs]s?\.? |dr\.? )?\w+ ?[,:])"
)
_THANKS = r"(?:many )?thanks(?: again| a lot)?|thank you|thx|take care|talk soon|love|best"
_CLOSING = (
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)|cheers|all the best"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|warmly|respectfully"
)
# "Thanks" is also a whole message, so it needs its comma.
_SIGN_OFF = re.compile(rf"(?:{_THANKS}),|(?:{_CLOSING})[,.!]?", re.IGNORECASE)
_QUOTE = re.compile(r"\s*>|On .{5,200} wrote:\s*$|Sent from my \w+( \w+)?\s*$")
_HEADER = re.compile(r"(?:From|To|Cc|Bcc|Date|Sent|Subject|Reply-To): ")
_FORWARDED = re.compile(r"[-_ ]*(?:Original|Forwarded) [Mm]essage[-_ ]*|Begin forwarded message:")
_CONTACT = re.compile(r"@|www\.|://|\d{3}|\|")
_LONGEST_FORMULA = 80
_SIGNATURE_LINES, _SIGNATURE_WORDS = 6, 8


def is_formula(line: str) -> bool:
    """A greeting or a sign-off."""
    line = line.strip()
    short = len(line) <= _LONGEST_FORMULA
    return short and bool(_GREETING.fullmatch(line) or _SIGN_OFF.fullmatch(line))


def quoted_lines(lines: Iterable[str], whole: bool) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is a quote, a header or in a signature that starts with `--`.

    If the lines are one `whole` message, an earlier message or a signature runs to its end.
    """
    to_the_end = in_signature = has_prose = False
    opening = None  # "On ..., someone", which may be wrapped before "wrote:"
    for line in lines:
        text = line.strip().lstrip("\ufeff")
        if opening is not None:
            wrapped = text.endswith("wrote:")
            yield opening, wrapped
            opening = None
            if wrapped:
                yield line, True
                continue
        header = bool(_HEADER.match(text))
        in_signature = text == "--" or (in_signature and bool(text))
        earlier = _FORWARDED.fullmatch(text[:200]) or (has_prose and text.startswith("From: "))
        to_the_end |= whole and bool(in_signature or earlier)
        quoted = bool(to_the_end or in_signature or earlier or header or _QUOTE.match(text))
        has_prose |= bool(text) and not quoted
        if not quoted and text.startswith("On ") and re.search(r"\d:\d\d", text):
            opening = line
        else:
            yield line, quoted
    if opening is not None:
        yield opening, False


def without_formulas(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """With greetings, sign-offs and the names and addresses under those made fixed."""
    line: list[Piece] = []
    room, wrap = 0, None  # the lines that a signature may still have; the wrap before this line
    starts = True  # whether this line starts a sentence

    def finished(end: Piece) -> Iterator[Piece]:
        nonlocal room, wrap, starts
        frozen = False
        if text := plain(line).strip():
            signs_off = starts and bool(_SIGN_OFF.fullmatch(text))
            in_signature = room > 0 and _is_signature(text)
            room = _SIGNATURE_LINES if signs_off else room - 1 if in_signature else 0
            frozen = in_signature or (starts and is_formula(text))
            starts = frozen or text[-1] in ".!?"
        before = [wrap] if wrap else []
        yield from [fixed([*before, *line])] if frozen else [*before, *line]
        line.clear()
        wrap = end if end.kind == "wrap" and not frozen else None
        if not wrap:
            starts = True
            yield Piece("fixed", end.raw)

    for piece in pieces:
        if piece.kind in ("fixed", "wrap"):
            yield from finished(piece)
        else:
            line.append(piece)
    yield from finished(Piece("fixed", ""))


def _is_signature(line: str) -> bool:
    words = line.split()
    capitals = sum(not word[0].islower() for word in words)
    if line[-1] in ".!?":  # as in "Acme Inc."
        return capitals == len(words) > 1
    short = len(words) <= _SIGNATURE_WORDS and 2 * capitals >= len(words)
    return short or len(words) <= 2 or (len(words) <= 4 and bool(_CONTACT.search(line)))
