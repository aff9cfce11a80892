"""Phrases such as "Hi there" only set a tone, yet a checker reads them as new facts."""

import re
from functools import cache

from stylesteer.files.documents.words import GREETING, HI

_MARKS = ",.;:!?…"
# In "hey there is a problem", only the first word greets.
_OPENING = re.compile(rf"(?i){HI}(?: (?:there|all|everyone)(?=[,!]))?[,!]* +")
_GREETS = re.compile(rf"(?i){GREETING}")


def without_courtesies(text: str, phrases: tuple[str, ...]) -> str:
    """A text that is nothing but courtesy stays whole."""
    if not phrases:
        return text
    rest = _pattern(phrases).sub("", text.replace("’", "'")).strip(" ,;")
    if not any(map(str.isalnum, rest)):
        return text
    # An exclamation mark is a matter of tone too.
    return rest[0].upper() + rest[1:].rstrip(".!") + "." * (rest[-1] != "?")


def without_new_greeting(source: str, output: str) -> str:
    if _GREETS.match(source) or not (greeting := _OPENING.match(output)):
        return output
    rest = output[greeting.end() :]
    needs_capital = output[0].isupper() and rest.partition(" ")[0].islower()
    return rest[0].upper() + rest[1:] if needs_capital else rest


@cache
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """A phrase counts where it opens a clause, and so not in "I feel sorry for him"."""
    phrase = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    # In "thanks for the flowers" and "thank you cards", the thanks are the message.
    whole = rf"(?>{phrase})(?![\w'-]| (?:for|to|about|of|if)\b|(?<=thank you) \w)"
    opening = rf"(?:^|(?<=[{_MARKS}] ))(?:{whole}[{_MARKS}]*(?: but\b| that\b(?! is\b|'))? *)+"
    return re.compile(rf"{opening}|, {whole}[{_MARKS}]*$", re.IGNORECASE)
