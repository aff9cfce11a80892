"""The parts of an email that are not the writer's prose: quotes, headers, greeting, signature."""

import re
from collections.abc import Iterable, Iterator

from stylesteer.files.documents.pieces import OBJECT, Piece, fixed, plain

_NAME = rf"(?:[A-ZÀ-Þ](?:[a-zß-ÿ.'’-][\w.'’-]*)|[{{$%\[<]\S+(?: \S*[}}\]>])*|{OBJECT})"
_ANYONE = r"(?i:there|all|team|everyone|everybody|guys|folks|sir|madam|customer|again|and|or|&)"
_GREETING = re.compile(
    r"(?i:hi|hiya|hello|hey|dear|greetings|(?:good )?(?:morning|afternoon|evening))"
    rf"(?:(?:,? (?:{_NAME}|{_ANYONE})){{0,4}} ?[,!:.]?|,? (?i:m[rs]s?\.? |dr\.? )?\w+ ?[,:])"
    rf"|(?i:dear(?: [\w.]+){{1,4}}|to whom it may concern)[,:]|{_NAME},"
)
_THANKS = (
    r"(?:many )?(?:thanks|thank you)(?: again| a lot| so much| very much| in advance)?|thx"
    r"|take care|talk soon|love|best"
)
_CLOSING = (
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)|cheers|all the best"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|warmly|respectfully"
)
_SIGN_OFF = re.compile(rf"(?i:{_THANKS}|{_CLOSING}),(?: {_NAME}){{0,2}}")
# With no comma it may be a whole message, so it counts only within a longer one.
_BARE_SIGN_OFF = re.compile(rf"(?:{_THANKS}|{_CLOSING})[.!]?", re.IGNORECASE)
# The line before a quote, a phone's signature, or a header.
_BY_A_PROGRAM = re.compile(
    r"On .{5,200} wrote:\s*$|Sent from my \w+( \w+)?\s*$|(?:Cc|Bcc|Sent|Subject|Reply-To): "
    r"|(?:From|To|Date): (?:[A-Z\d]|.*@)"
)
_EARLIER_MESSAGE = re.compile(
    r"[-_ ]*(?:Original|Forwarded) [Mm]essage[-_ ]*$|Begin forwarded message:|From: .*@|Sent: .*\d"
)
_CONTACT = re.compile(r"@|www\.|://|\d{3}|\|")
_LONGEST_FORMULA = 80
_SIGNATURE_LINES, _SIGNATURE_WORDS = 6, 8


def is_formula(line: str) -> bool:
    """A greeting or a sign-off."""
    line = line.strip()
    short = len(line) <= _LONGEST_FORMULA
    return short and bool(_GREETING.fullmatch(line) or _SIGN_OFF.fullmatch(line))


def quoted_lines(lines: Iterable[str], whole: bool) -> Iterator[tuple[str, bool]]:
    """Each line of plain text, and whether it is a quote or was written by a mail program.

    If the lines are one `whole` message, an earlier message or a signature runs to its end.
    """
    to_the_end = has_prose = False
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
        earlier = has_prose and bool(_EARLIER_MESSAGE.match(text[:200]))
        to_the_end |= whole and (earlier or text == "--")
        quoted = to_the_end or earlier or text.startswith(">") or bool(_BY_A_PROGRAM.match(text))
        has_prose |= bool(text) and not quoted
        if not quoted and text.startswith("On ") and re.search(r"\d:\d\d", text):
            opening = line
        else:
            yield line, quoted
    if opening is not None:
        yield opening, False


def without_formulas(pieces: Iterable[Piece], whole: bool) -> Iterator[Piece]:
    """With greetings, sign-offs and signatures made fixed. `whole` is as for `quoted_lines`."""
    line: list[Piece] = []
    room, wrap = 0, None  # the lines that a signature may still have; the wrap before this line
    starts, has_prose = True, False  # whether this line starts a sentence, and any came before

    def finished(end: Piece) -> Iterator[Piece]:
        nonlocal room, wrap, starts, has_prose
        frozen = False
        if text := plain(line).strip():
            bare = whole and has_prose and _BARE_SIGN_OFF.fullmatch(text)
            signs_off = text == "--" or (starts and bool(bare or _SIGN_OFF.fullmatch(text[:100])))
            in_signature = room > 0 and _is_signature(text)
            room = _SIGNATURE_LINES if signs_off else room - 1 if in_signature else 0
            formula = signs_off or is_formula(text) or bool(_BY_A_PROGRAM.match(text))
            frozen = in_signature or (starts and formula)
            has_prose = True
            starts = frozen or text[-1] in ".!?"
        before: list[Piece] = [wrap] if wrap else []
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
