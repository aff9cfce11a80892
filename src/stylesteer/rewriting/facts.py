"""The numbers, names and addresses of a sentence, which a rewrite must keep."""

import re
import unicodedata
from collections.abc import Callable

_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[^\s.,;:!?)\"']|[\w.+-]*@\w+(?:[.-]\w+)*")
_NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve"
_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\"“(])\W*$")


def lost_facts(source: str, output: str, is_name: Callable[[str], bool]) -> list[str]:
    """`is_name` decides for a word whose capital may only mark the start of a sentence."""
    source, output = (unicodedata.normalize("NFKC", text) for text in (source, output))
    addresses = _ADDRESS.findall(output)
    lost = [each for each in _ADDRESS.findall(source) if each not in addresses]
    source, words = _ADDRESS.sub("_", source), set(_WORD.findall(output.casefold()))

    numbers = set(_numbers(output))
    numbers |= {str(value) for value, word in enumerate(_SPELT.split()) if word in words}
    lost += [each for each in _numbers(source) if each not in numbers]

    for match in _WORD.finditer(source):
        word, starts = match[0], _SENTENCE_START.search(source, 0, match.start())
        capital = word[0].isupper() and not word.isupper()
        if capital and word.casefold() not in words and (not starts or is_name(word)):
            lost.append(word)
    return lost


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(_THOUSANDS.sub("", text))
