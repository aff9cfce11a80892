"""The numbers, names and addresses of a sentence, which a rewrite must keep."""

import re
import unicodedata
from collections.abc import Callable

_LINK = r"""(?:https?://|www\.|\b[\w.-]+\.(?=(?:com|org|net|edu|gov|io)\b))\S*[^\s.,;:!?)>"']"""
_ADDRESS = re.compile(rf"[\w.+-]*@\w+(?:[.-]\w+)*|{_LINK}")
_NUMBER = re.compile(r"(?:(?<![^\s(])-)?\d+(?:[.,:/]\d+)*")
# 1,200 is 1200, and 5:00 is 5.
_SPARE = re.compile(r"(?<=\d)(?:,(?=\d{3}\b)|[:.]00\b)")
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve"
_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\"“(])\W*$")


def lost_facts(source: str, output: str, is_name: Callable[[str], bool]) -> list[str]:
    """`is_name` decides for a word whose capitals may only start a sentence, or shout."""
    source, output = (unicodedata.normalize("NFKC", text) for text in (source, output))
    addresses = _ADDRESS.findall(output)
    lost = [each for each in _ADDRESS.findall(source) if each not in addresses]
    source, words = _ADDRESS.sub("_", source), _WORD.findall(output.casefold())

    numbers = set(_numbers(output))
    numbers |= {str(value) for value, word in enumerate(_SPELT.split()) if word in words}
    lost += [each for each in _numbers(source) if each not in numbers]

    initials = "".join(word[0] for word in words)
    for match in _WORD.finditer(source):
        word = match[0]
        if word == word.lower() or word.casefold() in words:
            continue
        if word.isupper():
            named = is_name(word) and word.casefold() not in initials
        else:
            starts = word.istitle() and _SENTENCE_START.search(source, 0, match.start())
            named = not starts or is_name(word)
        lost += [word] * named
    return lost


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(_SPARE.sub("", text))
