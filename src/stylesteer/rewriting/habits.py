"""Habits of spelling and punctuation, which the selector's encoder hardly sees."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.shorthand import has_shorthand

_SLANG = re.compile(
    r"\b(?:hey|dude|guys|stuff|super|awesome|cool|crazy|totally|a ton|a bunch|no clue|pretty sure"
    r"|heads up|yay|oops|wow|congrats|ain't|\w*(?:fuck|shit)\w*|crap(?:s|ped|py)?|(?:god)?damn\w*"
    r"|piss\w*|screw(?:ed|s up)|suck(?:s|ed)|(?:jack|dumb|half-)?(?:ass|arse)(?:ed|holes?)?|hell"
    r"|bastards?|bitch\w*|bloody|bollocks|bugger\w*|freaking|idiot\w*|moron\w*|stupid|wtf"
    r"|busted|bummer|dumpster fire)\b"
    r"|[!?]{2}|[\u2600-\u27bf\U0001f300-\U0001faff]",
    re.IGNORECASE,
)
# Not of an address, or of a name such as iPhone.
_SMALL_START = re.compile(r"[a-z]+(?:['’-][a-z]+)*(?=[,:;!?]?(?: |$)|\.$)")
_SMALL_I = re.compile(r"(?<![\w(.-])i(?=['’]\w| )")
_FEWEST_WORDS = 4  # Fewer are more often a heading or a label.
_QUESTION = re.compile(
    r"(?:(?:can|could|would|will|may|shall|did|does|are|is|has) (?:I|you|we|it|s?he|they|there)"
    r"|(?:do|have) (?:I|you|we|they)|(?:is|are|does|did) (?:the|this|that|these|your|my|anyone)"
    r"|(?:how|what|why|when|where|who) (?:is|are|do|did|does|can|much|many|about))\b",
    re.IGNORECASE,
)
# Packs store their shares in this order, so add only at the end.
_HABITS: dict[str, Callable[[str], object]] = {
    "small start": _SMALL_START.match,
    "no end mark": lambda text: text[-1:].isalnum() and len(text.split()) >= _FEWEST_WORDS,
    "small i": _SMALL_I.search,
    "shorthand": has_shorthand,
    "slang": _SLANG.search,
    "contraction": re.compile(r"\w(?:n['’]t|['’](?:ll|re|ve|m))\b").search,
}
_RARE = 0.1


def shares(texts: Sequence[str]) -> Floats:
    return np.array([np.mean([bool(has(e)) for e in texts]) for has in _HABITS.values()], "float32")


def foreign(text: str, usual: Floats) -> set[str]:
    """The habits of `text` that are rare in a style with these shares."""
    habits = zip(_HABITS.items(), usual, strict=False)
    return {name for (name, has), share in habits if share < _RARE and has(text)}


def tidied(text: str, usual: Floats) -> str:
    """Add the capitals and end mark of the target style, which a model omits if its source does."""
    found = foreign(text, usual)
    if "small start" in found:
        text = text[0].upper() + text[1:]
    if "small i" in found:
        text = _SMALL_I.sub("I", text)
    if "no end mark" in found:
        text += "?" if _QUESTION.match(text) else "."
    return text
