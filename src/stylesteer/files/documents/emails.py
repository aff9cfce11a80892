"""The lines of an email that its writer did not write: headers, quotes, earlier messages."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from stylesteer.files.documents.lines import Line
from stylesteer.files.documents.pieces import OBJECT, Left

# The line before a quote, a phone's signature, or a header.
BY_A_PROGRAM = re.compile(
    r"On .{5,200} wrote:\s*$|Sent from my \w+( \w+)?\s*$|(?:Cc|Bcc|Sent|Subject|Reply-To): "
    r"|From \S+ \w{3} \w{3} +\d+ \d\d:"
    r"|(?i:Received: (?:from|by) |Content-(?:Type|Transfer-Encoding|Disposition): |MIME-Version: "
    r"|(?:Message-ID|Return-Path|Delivered-To|In-Reply-To|X-[\w-]+): "
    rf"|(?:from|to|cc): .*(?:\S@\w|{OBJECT}))"
)
_FIELD = re.compile(r"[A-Za-z][\w-]*:(?:\s|$)|From \S+ \w{3} \w{3} ")
_EARLIER_MESSAGE = re.compile(
    r"[-_ ]*+(?:Original|Forwarded) [Mm]essage[-_ ]*$|Begin forwarded message:"
)
# MIME's boundaries, and the lines of its two encodings.
_ENCODED = re.compile(r"--[\w=.'+/:-]{8,}$|[A-Za-z\d+/]{60,}=*$|.{65,75}=$")
# A character in UTF-8, an accent or apostrophe in Windows-1252, or a last space. "x=25" is none.
_ESCAPED = re.compile(r"=[C-F][\dA-F]=[89AB][\dA-F]|[a-z]=[EF][\dA-F](?![\dA-Z])|=92[a-z]|=20$")
_LONGEST_HEADER = 300  # lines
_MOST_FIELDS = 8  # in a reply's copy of a header


class Mail:
    """Reads plain text a line at a time. If the lines are one `whole` text, an earlier message
    runs to its end."""

    def __init__(self, whole: bool) -> None:
        self._whole = whole
        self._has_prose = self._to_the_end = self._cut = False
        self._headers = 0  # the lines of a header that are still to come

    def why_left(self, line: str, following: Iterable[str]) -> Left | None:
        if not (text := line.strip().lstrip("\ufeff")[:300]):
            return None
        if not (self._headers or self._to_the_end):
            self._look_at(text, following)
        if self._to_the_end or text.startswith(">"):
            self._headers = 0
            return "quote"
        if self._headers or BY_A_PROGRAM.match(text) or _EARLIER_MESSAGE.match(text):
            self._headers = max(0, self._headers - 1)
            return "header"
        escaped = _ESCAPED.search(" ".join(word for word in text.split() if "/" not in word))
        encoded = self._cut or bool(escaped or _ENCODED.match(text))
        self._cut = encoded and text.endswith("=") and " " in text  # maybe within a word
        self._has_prose |= not encoded
        return "code" if encoded else None

    def _look_at(self, text: str, following: Iterable[str]) -> None:
        if _FIELD.match(text):
            fields = _header(text, following)
            self._headers = len(fields)
            earlier = _is_earlier(fields, self._has_prose)
        elif text.startswith("On ") and re.search(r"\d", text):
            ahead = [text, *(each.strip() for each in islice(following, 4))]
            ends = (n for n, each in enumerate(ahead[:2], 1) if each.endswith("wrote:"))
            self._headers = next(ends, 0)
            quote = next(filter(None, ahead[self._headers :]), ">")
            earlier = bool(self._headers) and not quote.startswith(">")
        else:
            earlier = bool(_EARLIER_MESSAGE.match(text))
        self._to_the_end = earlier and self._whole


class MarkedUpMail:
    """Finds an earlier message in Markdown or HTML. It runs to the end of the document."""

    def __init__(self) -> None:
        self._has_prose = self._to_the_end = False

    def leave_earlier(self, window: Sequence[Line]) -> None:
        lines = [line for line in window if line.text]
        texts = [line.text[:300].replace("\xa0", " ") for line in lines]
        for number, (line, text) in enumerate(zip(lines, texts, strict=True)):
            if not self._to_the_end:
                fields = _header(text, texts[number + 1 : number + _MOST_FIELDS])
                is_marked = bool(_EARLIER_MESSAGE.match(text))
                self._to_the_end = is_marked or _is_earlier(fields, self._has_prose)
                self._has_prose |= not _FIELD.match(text)
            if self._to_the_end:
                line.leave("quote")


def _is_earlier(fields: Sequence[str], after_prose: bool) -> bool:
    """A text may start with its own header, but only a reply's copy of one has "Sent"."""
    names = {each.partition(":")[0] for each in fields}
    return len(fields) > 1 and "From" in names and (after_prose or "Sent" in names)


def _header(first: str, following: Iterable[str]) -> list[str]:
    """The fields from here on with their folded lines, if a mail program wrote one of the first."""
    lines: list[str] = []
    fields, is_mail = 0, False
    for line in islice(chain([first], following), _LONGEST_HEADER):
        is_folded = line.startswith((" ", "\t")) and bool(line.strip())
        if not (is_folded or _FIELD.match(line)) or (fields > 5 and not is_mail):
            break
        lines.append(line)
        fields += not is_folded
        is_mail = is_mail or bool(BY_A_PROGRAM.match(line[:300]))
    return lines if is_mail else []
