"""The numbers, days, names and addresses of a sentence: a rewrite keeps them, and adds none."""

import re
import unicodedata
from collections.abc import Callable

from stylesteer.base.shorthand import spelt_out
from stylesteer.rewriting.checks import numbers

_LINK = r"""(?:https?://|www\.|\b[\w.-]+\.(?=(?:com|org|net|edu|gov|io)\b))\S*[^\s.,;:!?)>"']"""
_ADDRESS = re.compile(rf"[\w.+-]*@\w+(?:[.-]\w+)*|{_LINK}")
_WORD = re.compile(r"[^\W\d_]{2,}")
# A code that is written onto a word, as a stand-in for protected text is in "byeX1".
_JOINED_CODE = re.compile(r"(?<=[a-z])(?=[A-Z]\d)")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\"“(])\W*$")
# "May" is more often a verb.
DAYS = re.compile(
    r"\b(today|tomorrow|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march"
    r"|april|june|july|august|september|october|november|december)s?\b"
)
_TODAY = re.compile(r"\b(?:this (?:day|morning|afternoon|evening)|tonight)\b")
_UNITS = {
    "$": r"\$|\b(?:dollars?|bucks|usd)\b",
    "£": r"£|\b(?:pounds?|quid|fivers?|tenners?|gbp|lbs?)\b",
    "€": r"€|\b(?:euros?|eur)\b",
    "%": r"%|\b(?:per ?cent\w*|pct)\b",
}


def lost_facts(source: str, output: str, is_name: Callable[[str], bool]) -> list[str]:
    """`is_name` decides for a word that starts a sentence or is all in capitals."""
    source, output = (unicodedata.normalize("NFKC", text) for text in (source, output))
    addresses = _ADDRESS.findall(output)
    lost = [each for each in _ADDRESS.findall(source) if each not in addresses]
    source = spelt_out(_JOINED_CODE.sub(" ", _ADDRESS.sub("_", source)))
    output = _JOINED_CODE.sub(" ", output)
    words = _WORD.findall(output.casefold())

    kept = numbers.meant(output) | numbers.meant(spelt_out(output))
    lost += [each for each in numbers.in_digits(source) if each not in kept]
    words += _WORD.findall(spelt_out(output).casefold())

    days = DAYS.findall(" ".join(words))
    initials = "".join(word[0] for word in words)
    for match in _WORD.finditer(source):
        word = match[0]
        spelt = any(_shortens(day, word) for day in days)
        if word == word.lower() or word.casefold() in words or spelt:
            continue
        if word.isupper():
            named = is_name(word) and word.casefold() not in initials
        else:
            starts = word.istitle() and _SENTENCE_START.search(source, 0, match.start())
            named = not starts or is_name(word)
        lost += [word] * named
    return lost


def unmatched(text: str, other: str) -> list[str]:
    """The numbers, days, currencies and addresses of `text` that `other` lacks."""
    text, other = (unicodedata.normalize("NFKC", each) for each in (text, other))
    found = [each for each in _ADDRESS.findall(text) if each not in _ADDRESS.findall(other)]
    text, other = spelt_out(_ADDRESS.sub("_", text)), f"{other} . {spelt_out(other)}".casefold()
    meant = numbers.meant(other)
    found += [e for e in (*numbers.in_digits(text), *numbers.in_words(text)) if e not in meant]
    days = DAYS.findall(_TODAY.sub("today", other))
    days += [day for day in DAYS.findall(text.casefold()) if _shortens(day, other)]
    found += [each for each in DAYS.findall(text.casefold()) if each not in days]
    found += [e for e in numbers.times(text) if numbers.lacks_time(other, e)]
    units = [sign for sign, pattern in _UNITS.items() if re.search(pattern, text.casefold())]
    return found + [sign for sign in units if not re.search(_UNITS[sign], other)]


def _shortens(day: str, text: str) -> bool:
    """Whether the text has a day or month in short, such as Wed or Sept."""
    return any(len(word) > 2 and day.startswith(word) for word in _WORD.findall(text.casefold()))
