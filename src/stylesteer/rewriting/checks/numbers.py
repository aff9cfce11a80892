"""The numbers in a text, whether in digits or in English words."""

import re

_DIGITS = re.compile(r"(?:(?<![^\s(])-)?\d+(?:[.,:/]\d+)*")
# 1,200 is 1200, and 5:00 is 5.
_SPARE = re.compile(r"(?<=\d)(?:,(?=\d{3}\b)|[:.]00\b)")
# 5k, 5 grand and $2.5m. Without a currency, m is as often for metres or minutes.
_SHORT = re.compile(
    r"([$£€])?(?<![\w.])(\d{1,3}(?:\.\d{1,3})?)(?:([kK]| grand)| million|(?(1)[mM]|mn))\b"
)
_TIME = re.compile(r"\b(\d{1,2}(?::\d\d)?) ?([ap])\.?m\b")
_PARTS_OF_THE_DAY = {
    "am": re.compile(r"morning|night|\b0\d:\d\d"),
    "pm": re.compile(r"noon|midday|evening|night|\b(?:1[3-9]|2\d):\d\d"),
}
_CLOCK = re.compile(r"\b(\d{1,2})(:\d\d)?( ?p\.?m\b)?")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9}
_ORDINALS |= {"twelfth": 12} | {re.sub("y$", "ie", w) + "th": v for w, v in _VALUES.items()}
# These may stand for a number of the source, but never count as an invented one.
_LOOSE = {"one": 1, "once": 1, "single": 1, "both": 2, "twice": 2, "pair": 2, "couple": 2}
_LOOSE |= {"double": 2, "twain": 2, "thrice": 3, "noon": 12, "midday": 12, "midnight": 12}
_LOOSE |= {"fiver": 5, "tenner": 10, "fortnight": 2}
# A pattern for a number in lower-case text, with what may be written onto it, as in $5 or 7pm.
NUMBER = rf"(?:[$£€-]?\d[\d.,:]*(?:[a-z]{{1,3}})??|(?:{'|'.join([*_VALUES, *_SCALES])})(?:-\w+)??)"
_TOKEN = re.compile(r"[a-z]+|[^\sa-z-]")


def in_digits(text: str) -> list[str]:
    return _DIGITS.findall(_SPARE.sub("", _SHORT.sub(_in_full, text)))


def times(text: str) -> list[str]:
    """The times that have a.m. or p.m., in the form 3pm."""
    found = _TIME.findall(_SPARE.sub("", text.casefold()))
    return [f"{clock}{half}m" for clock, half in found]


def lacks_time(text: str, time: str) -> bool:
    """Whether `text` has the hour in the other half of the day, or does not say in which."""
    if others := times(text):
        return time not in others and any(each[:-2] == time[:-2] for each in others)
    return not _PARTS_OF_THE_DAY[time[-2:]].search(text)


def _in_full(match: re.Match[str]) -> str:
    return f"{match[1] or ''}{round(float(match[2]) * (1000 if match[3] else 10**6))}"


def in_words(text: str) -> list[str]:
    """The numbers from two up that are spelt out. "One" is as often a pronoun."""
    text = re.sub(r"(?i)\bthanks a million\b|(?<=\d) million\b", "", text)
    whole = _read(text, _VALUES | _ORDINALS)  # "twenty-first" states no twenty.
    return [str(each) for each in _read(text, _VALUES) if each > 1 and each in whole]


def meant(text: str) -> set[str]:
    """All that the text can be read to state."""
    words = _TOKEN.findall(text.casefold())
    values: list[int | str | None] = [*_read(text, _VALUES), *_read(text, _VALUES | _ORDINALS)]
    values += map(_LOOSE.get, words)
    values += [_SCALES.get(word) for word in words]  # of "5 million"
    values += [30] * ("half" in words) + [15] * ("quarter" in words)  # of an hour
    for hour, minutes, half in _CLOCK.findall(text.casefold()):  # 3 p.m. is 15:00.
        if half or minutes:
            other = int(hour) + 12 if half else int(hour) - 12
            values += [f"{other}{minutes}".removesuffix(":00")]
    digits = *in_digits(text), *_DIGITS.findall(_SPARE.sub("", text))
    return {*digits, *(str(each) for each in values if each is not None)}


def _read(text: str, values: dict[str, int]) -> list[int]:
    found: list[int] = []
    parts: list[int] = []  # of the number in hand, largest first: 2000, 300, 40, 5
    for word in [*_TOKEN.findall(text.casefold()), "."]:
        if scale := _SCALES.get(word):
            smaller = sum(each for each in parts if each < scale)
            parts = [*(each for each in parts if each >= scale), (smaller or 1) * scale]
        elif not (word == "and" and parts and parts[-1] >= 100):
            value = values.get(word)
            goes_on = value and parts and parts[-1] >= 20 and parts[-1] % 10 ** len(str(value)) == 0
            if parts and not goes_on:
                found.append(sum(parts))
                parts = []
            parts += [] if value is None else [value]
    return found
