"""Lines that are no sentences: greetings, sign-offs, names, addresses and signatures."""

import re
from collections.abc import Sequence

from stylesteer.files.documents.emails import BY_A_PROGRAM
from stylesteer.files.documents.lines import Line
from stylesteer.files.documents.pieces import OBJECT, Left, left_alone, raw
from stylesteer.files.documents.protected import PROTECTED
from stylesteer.files.documents.words import GREETING, SAYS_SOMETHING, SUBJECTS, VERDICTS, words_of

_HELLO = re.compile(
    rf"{GREETING}(?: (?:there|all|everyone|again)\b)?(.*)|to whom it may concern[,:]",
    re.IGNORECASE,
)
_GOODBYE = re.compile(
    r"(?:(?:many )?(?:thanks|thank you)(?: again| a lot| so much| very much| in advance)?"
    r"|(?:(?:with )?(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)|cheers|all the best"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|warmly|respectfully|best|(?:lots of )?love"
    r"|thx|ty|ta|tia|rgds|br|bye|cya|see (?:you|ya|u)(?: soon| then| later)?|take care|talk soon"
    r"|xo[xo]*|xx+)(?:(,)(.*)|[.!]*(?: ?[^\w\s]{1,3})?)",
    re.IGNORECASE,
)
# These are sign-offs only above a name.
_CLOSING = re.compile(
    r"(?:(?:many )?thanks|thank you|thx|ta|cheers|laters?|peace|(?:much )?love|take care|stay"
    r"|(?:talk|speak|chat) (?:soon|later)|see (?:you|ya|u)|have a|look(?:ing)? forward)\b"
    r"[^,.!?]{0,40},",
    re.IGNORECASE,
)
_WHEN_OR_WHERE = re.compile(r"(?:From|To|Date): [A-Z\d]")
_DASHES = ("-", "–", "—", "~")
_ADDRESS = re.compile(
    r"\b\d+[a-z]?,? (?:[\w.'’-]+ ){1,4}(?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|close"
    r"|court|ct|place|pl|square|sq|boulevard|blvd|terrace|crescent|gardens|parkway|highway|hwy)\b"
    r"|^(?:flat|apt|apartment|suite|unit|p\.? ?o\.? box)\.? #?\d+[a-z]?(?:,|$)"
    r"|^\d+[a-z]?,? (?:rue|avenue|boulevard)\b|^(?:rua|calle|via) .*\d"
    r"|(?:stra(?:ss|ß)e|str\.|weg) \d"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b|, [a-z]{2} \d{5}\b"  # postcodes
    rf"|^(?:tel|phone|mobile|cell|fax|e-?mail|web|[tmew])[.:]* [+(\d{OBJECT}][\d ().-]*$",
    re.IGNORECASE,
)
_CONTACT = re.compile(rf"{OBJECT}|\d{{3}}")
_PARTICLES = {"of", "the", "and", "for", "at", "on", "c", "o", "x", "xx", "jr", "bin", "al", "y"}
_PARTICLES |= {"de", "del", "della", "der", "den", "des", "di", "da", "dos", "du", "la", "le"}
_PARTICLES |= {"van", "von", "upon"}
_LONGEST, _MOST_WORDS, _SIGNATURE_LINES = 120, 12, 6


def is_greeting(text: str) -> bool:
    text = _short(text)
    if not (hello := _HELLO.fullmatch(text)):
        return text.endswith(",") and len(words_of(text)) <= 2 and _is_name(text)
    words = words_of(hello[1] or "")
    if text.endswith((",", ":")):
        return len(words) <= 4 and (not _says_something(words) or text[:4].lower() == "dear")
    return not words or _is_name(hello[1].rstrip("!.")) or _may_be_a_name(hello[1].rstrip("!."))


def stands_alone(text: str) -> bool:
    """Whether the line by itself looks like no part of a sentence."""
    text = _short(text)
    is_fixed = _GOODBYE.fullmatch(text) or BY_A_PROGRAM.match(text)
    return bool(is_fixed) or _is_label(text) or _is_name(text)


def is_goodbye(text: str) -> bool:
    return bool(_GOODBYE.fullmatch(_short(text)))


def may_sign(text: str) -> bool:
    """Whether the line could be a name under a sign-off."""
    return not text.endswith((".", "!", ",")) and _is_signed(_short(text))


def closes(text: str, following: str) -> bool:
    """Whether these lines are a sign-off with a comma, and a name."""
    is_closing = text.endswith(",") and (_CLOSING.fullmatch(text) or _GOODBYE.fullmatch(text))
    return bool(is_closing) and may_sign(following)


def signs(text: str) -> bool:
    """Whether the last words of a text are its writer's name, though no sign-off is above them."""
    is_set_off = text.startswith(_DASHES) or text.istitle() or text.isupper() or text.isalpha()
    return is_set_off and _may_be_a_name(text) and not _judges(text)


def leave_names(window: Sequence[Line], ends: bool) -> None:
    """Fix those lines. `ends` says that the window is the end of one whole text."""
    lines = [
        (line, line.end.kind != "fixed" or (before and before.end.kind != "fixed"))
        for before, line in zip([None, *window], window, strict=False)
        if line.text
    ]
    texts = ["" if wrapped else _short(line.text) for line, wrapped in lines]
    room = 0  # the lines that a signature or an address may still have
    sure = False  # that it is one, and does not just follow a heading
    for number, (text, following) in enumerate(zip(texts, [*texts[1:], ""], strict=False)):
        line, is_last = lines[number][0], ends and 0 < number == len(texts) - 1
        is_signer = is_last and not _is_listed([each for each, _ in lines[-4:]])
        above = texts[number - 1]
        is_below_a_comma = above.endswith(",") and not _HELLO.match(above) and may_sign(text)
        is_signer &= signs(text) or is_below_a_comma
        is_addressee = _may_be_a_name(text) and _is_address(following)
        why: Left | None = None
        if _signs_off(text, following, is_last):
            why, room, sure = "greeting", _SIGNATURE_LINES * _is_signed(following), True
        elif BY_A_PROGRAM.match(text):
            why, room = "header", 0
        elif _is_label(text):
            why, room = "label", 0
        elif is_greeting(text) and not (room and _is_name(text)):
            why, room = "greeting", 0
        elif _is_name(text) or (room and _is_signature(text, sure)) or is_signer or is_addressee:
            sure = bool(room and sure) or bool(_ADDRESS.search(text))
            why, room = "name", 0 if line.pieces[0].in_label else (room or _SIGNATURE_LINES) - 1
        else:
            room = 0
        if why:
            line.pieces = [*left_alone(raw(line.pieces), why)]


def _short(text: str) -> str:
    """With a stand-in for each placeholder. A long line is none of these things."""
    return PROTECTED.sub(OBJECT, text.strip()) if len(text) <= _LONGEST else ""


def _says_something(words: Sequence[str]) -> bool:
    # A single capital is an initial, and two are a state.
    return any(e.lower() in SAYS_SOMETHING for e in words if not (e.isupper() and len(e) <= 2))


def _is_name(text: str) -> bool:
    """Of a person, a firm or a place: it has only capitalised words, or is part of an address."""
    words = words_of(text)
    if not 0 < len(words) <= _MOST_WORDS or text.endswith(("!", "?", ":", '"', "”")):
        return False
    if _says_something(words) or words[0] == "I":
        return False
    if _ADDRESS.search(text) and (
        words[0][0].isdigit() or not {*words} & {"at", "on", "in", "the"}
    ):
        return True
    shouts = text.isupper() and not re.search(r"\d", text)
    is_sentence = text.endswith(".") and not re.search(r"\b(?:Inc|Ltd|Co|[JS]r|[A-Z])\.$", text)
    capitalised = all(not word[0].islower() or word in _PARTICLES for word in words)
    return (
        capitalised
        and any(e[0].isupper() for e in words)
        and not (shouts or is_sentence or _judges(text))
    )


def _is_address(text: str) -> bool:
    return bool(_ADDRESS.search(text)) and _is_name(text)


def _is_label(text: str) -> bool:
    """A field that gives a time or a place, as in an invitation."""
    return bool(_WHEN_OR_WHERE.match(text)) and SUBJECTS.isdisjoint(words_of(text.lower()))


def _judges(text: str) -> bool:
    return not VERDICTS.isdisjoint(words_of(text.lower()))


def _may_be_a_name(text: str) -> bool:
    """In any case of letters. Only its place can tell."""
    words = words_of(text)
    verbs = any(len(word) > 5 and word.endswith(("ing", "ed")) for word in words)
    has_number = any(word[0].isdigit() for word in words)
    return 0 < len(words) <= 2 and not (
        _says_something(words) or verbs or has_number or "?" in text
    )


def _is_listed(lines: Sequence[Line]) -> bool:
    """Whether the last of these lines is an item of a list."""
    return bool(lines[-1].margin.strip()) or sum(e.text.startswith("- ") for e in lines) > 1


def _is_signed(text: str) -> bool:
    return _is_name(text) or _may_be_a_name(text) or ("|" in text and _is_signature(text))


def _signs_off(text: str, following: str, is_last: bool) -> bool:
    if closes(text, following):
        return True
    if not (goodbye := _GOODBYE.fullmatch(text)):
        words, _, name = text.rpartition(" ")
        return text == "--" or (is_last and bool(_GOODBYE.fullmatch(words)) and _is_signed(name))
    if goodbye[1]:
        return not goodbye[2] or _is_signed(goodbye[2])
    # With no comma and no name, it may be a message of its own, as "see ya" always is.
    return (is_last and not text.lower().startswith("see ")) or _is_signed(following)


def _is_signature(text: str, sure: bool = False) -> bool:
    words = words_of(text)
    if not 0 < len(words) <= _MOST_WORDS or _says_something(words) or text.endswith(("?", ":")):
        return False
    capitals = sum(not word[0].islower() for word in words)
    if text.endswith((".", "!")):
        return capitals == len(words)
    is_short = len(words) <= 4 and (sure or bool(_CONTACT.search(text)))
    return is_short or 2 * capitals >= len(words) or "|" in text
