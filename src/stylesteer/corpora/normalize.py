"""Undoing a corpus's tokenisation and casing, which would give its styles away to a judge."""

import functools
import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from stylesteer.corpora.benchmark import Cleaning

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."})
# html.unescape alone would also read the "&not" of "this&nothing".
_ENTITY = re.compile(r"&#?\w+;")
_NEGATED = "ain|aren|can|couldn|didn|doesn|don|hadn|hasn|haven|isn|shouldn|wasn|weren|won|wouldn"
_ELIDED = "tis|twas|twere|twill|twould|twixt|tween|gainst|mongst|mong|scaped?|em"
# Stand-ins that hide an apostrophe from Moses, which would join 'tis to the word before it.
_APOSTROPHE = "\ue000"
_CLOSING = "\ue001"


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.IGNORECASE), to) for pattern, to in rules]


_BEFORE_MOSES = _rules(
    (r"``|''", '"'),
    (r"-lrb-", "("),
    (r"-rrb-", ")"),
    (r" n ?' ?t\b", "n't"),
    (r"\b(gon|wan) (na)\b|\b(got) (ta)\b", r"\1\2\3\4"),
    (rf"(?<!\w)' ?({_ELIDED})\b", rf"{_APOSTROPHE}\1"),
    (r"(?<=\w) ?' ?(s|t|d|m|ll|re|ve|d?st)\b", r"'\1"),
    (r"\b(o|e|ne|whate|howe|soe|ta|ma) ' ?(er\w*|en|am|clock)\b", r"\1'\2"),
    (r"\b(th|o|i|wi) '(?= |$)", rf"\1{_APOSTROPHE}"),
    # Single quotes: attached ones stay, spaced pairs close up, and a lone one ends a word.
    (r"(?<!\S)'(?=\w)", _APOSTROPHE),
    (r"(?<!\w{3}s )(?<!\S)' (.+?) '(?!\S)", rf"{_APOSTROPHE}\1 {_CLOSING}"),
    (r"(?<=\w) '(?!\S)", _APOSTROPHE),
    # Other spaced hyphens may be dashes.
    (r"\b(e|ex|co|re|non|pre|anti|semi|multi|self) - (?=\w)", r"\1-"),
    (r"(?<=[a-z]),(?=[a-z])", ", "),
    # Some corpora have a space where the apostrophe was.
    (rf"\b({_NEGATED}) (t)\b(?!-)", r"\1'\2"),
    (r"\b(he|she|it|that|there|here|what|who|let) (s)\b(?![-*.])", r"\1'\2"),
    (r"\b(i|you|we|they) (m|re|ve|ll|d)\b(?![-*.])", r"\1'\2"),
)
_AFTER_MOSES = _rules(
    (f"{_APOSTROPHE}| {_CLOSING}", "'"),
    (r"(?<=\w)([:;]-?\))", r" \1"),
    (r"(?<!\S)# (?=\w)", "#"),
)
# A word inside a sentence: it follows a word or a comma, so nothing forced its capital.
_INNER_WORD = re.compile(r"(?<=[\w,;] )[^\W\d_]+")
_WORD_START = re.compile(r"(?<!\w')(?<!\w)(?!i' )[^\W\d_]+")
_SENTENCE_START = re.compile(r"""(^|(?<!\.\.)(?<!\.\w)[.!?]["')]* )(["'(]*)([^\W\d_])""")


def normalized(
    texts: Iterable[str], cleaning: Cleaning, corpus: Iterable[str] | None = None
) -> dict[str, str]:
    """The cleaned form of each text. Words get their usual case in `corpus`, or else in `texts`."""
    normal = {text: detokenize(text) if cleaning.detokenize else tidy(text) for text in set(texts)}
    if not cleaning.recase:
        return normal
    spellings = usual_spellings(normal.values() if corpus is None else corpus)
    return {text: recase(cased, spellings) for text, cased in normal.items()}


def tidy(text: str) -> str:
    """Compose accents, and put the text on one line with single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def detokenize(text: str) -> str:
    """Unescape English text, and close up its punctuation and contractions."""
    text = tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).translate(_TYPOGRAPHY))
    for pattern, replacement in _BEFORE_MOSES:
        text = pattern.sub(replacement, text)
    text = _moses().detokenize(text.split(), unescape=False)
    for pattern, replacement in _AFTER_MOSES:
        text = pattern.sub(replacement, text)
    return text


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Map each lower-cased word to its commonest casing inside a sentence."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in Counter(w for text in texts for w in _INNER_WORD.findall(text)).items():
        counts[word.lower()][word] = count
    # Ties go to lower case, which sorts last.
    usual = {word: max(forms, key=lambda f: (forms[f], f)) for word, forms in counts.items()}
    return usual | {"i": "I"}


def recase(text: str, spellings: dict[str, str]) -> str:
    """Give each word its usual casing, and each sentence a capital, whatever they had before."""
    text = _WORD_START.sub(lambda word: spellings.get(word[0], word[0]), text.lower())
    return _SENTENCE_START.sub(lambda start: start[1] + start[2] + start[3].upper(), text)


@functools.cache
def _moses() -> Any:
    from sacremoses import MosesDetokenizer  # It is slow to import.

    return MosesDetokenizer(lang="en")
