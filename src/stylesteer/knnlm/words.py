"""The paper's preprocessing: its replacements, and spaCy tokens in WikiText's conventions."""

import re
from functools import cache
from typing import Any

_PLACEHOLDERS = ("<code>", "<person>", "<url>", "<unk>")
_REPLACEMENTS = [
    (re.compile(r"```.*?```|<code>.*?</code>|`[^`\n]+`", re.DOTALL), "<code>"),
    (re.compile(r"\[([^\[\]]+)\]\([^()\s]+\)"), r"\1"),
    (re.compile(r"(?:https?://|www\.)\S*[^\s.,;:!?)\"']"), "<url>"),
    (re.compile(r"(?<![\w.])@\w+(?:[.-]\w+)*"), "<person>"),
]
# WikiText marks punctuation inside a word or a number, to tell it from the free-standing kind.
_INFIX = re.compile(r"(?<=\d)([.,])(?=\d)|(?<=\w)(-)(?=\w)")
_JOINS = [
    (re.compile(r" @([-.,])@ "), r"\1"),
    (re.compile(r" (n't|'(?:s|m|d|ll|re|ve))\b"), r"\1"),
    (re.compile(r" ([.,;:!?%)\]])"), r"\1"),
    (re.compile(r"([(\[$]) "), r"\1"),
    (re.compile(r'" ([^"]*?) ?"'), r'"\1"'),
]


def replace_markup(text: str) -> str:
    for pattern, to in _REPLACEMENTS:
        text = pattern.sub(to, text)
    return " ".join(text.split())


def to_words(text: str) -> str:
    """Tokens, with spaces between them."""
    spaced = re.sub("|".join(_PLACEHOLDERS), r" \g<0> ", text.replace("’", "'"))
    spaced = _INFIX.sub(r" @\g<0>@ ", spaced)
    return " ".join(token.text for token in _tokenizer()(spaced) if not token.is_space)


def wikitext_words(line: str) -> str:
    """WikiText has `can 't` where spaCy has `ca n't`."""
    return " ".join(line.replace("n 't", " n't").split())


def to_text(words: str) -> str:
    """Close up tokens again, so that a judge or a rater sees ordinary text."""
    for pattern, to in _JOINS:
        words = pattern.sub(to, words)
    return words


@cache
def _tokenizer() -> Any:
    import spacy  # Slow, and `to_text` needs none of it.

    tokenizer: Any = spacy.blank("en").tokenizer
    for token in (*_PLACEHOLDERS, "@-@", "@.@", "@,@"):
        tokenizer.add_special_case(token, [{"ORTH": token}])
    return tokenizer
