"""Check a user's examples, and divide them between the steering and the judge."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from stylesteer.base.errors import UserError
from stylesteer.base.fingerprints import fingerprint
from stylesteer.files.formats import LONGEST_TEXT
from stylesteer.files.text import too_long
from stylesteer.rewriting.paragraphs import sentences

FEWEST = 10
# Of each half. More adds time and size, and little else.
_MOST = 1500


@dataclass(frozen=True)
class Examples:
    """Of one style."""

    count: int
    steering: list[str]
    judging: list[str]


def divide(styles: Mapping[str, Iterable[str]]) -> dict[str, Examples]:
    if len(styles) != 2 or len({name.strip().casefold() for name in styles} - {""}) != 2:
        raise UserError("Give exactly two styles, each with a name of its own.")
    sides: dict[int, int] = {}  # so that a sentence of both styles is on one side in both
    return {name: _divide(name, texts, sides) for name, texts in styles.items()}


def _divide(name: str, texts: Iterable[str], sides: dict[int, int]) -> Examples:
    if isinstance(texts, str):
        raise UserError(f"Give the examples of '{name}' as a list of texts, not as one string.")
    halves: tuple[list[str], list[str]] = [], []
    seen: set[int] = set()
    counts, shuffler = [0, 0], random.Random(0)
    for text in texts:
        check_text(text, f"An example of '{name}'")
        for sentence in sentences(text):
            if (key := hash(fingerprint(sentence))) in seen:
                continue
            seen.add(key)
            side = sides.setdefault(key, int(counts[1] < counts[0]))
            half, met = halves[side], counts[side]
            counts[side] += 1
            # A reservoir sample, so that a large file is never all in memory.
            if met < _MOST:
                half.append(sentence)
            elif (place := shuffler.randrange(met + 1)) < _MOST:
                half[place] = sentence
    if len(seen) < FEWEST or not all(halves):
        raise UserError(
            f"'{name}' has too few examples: {len(seen)} different sentences. Give at least "
            f"{FEWEST}, and a few hundred if you can."
        )
    for half in halves:
        shuffler.shuffle(half)
    return Examples(len(seen), *halves)


def check_text(text: object, place: str) -> None:
    if not isinstance(text, str):
        raise UserError(f"{place} is {text!r}, not text.")
    if len(text) > LONGEST_TEXT:
        raise too_long(place, LONGEST_TEXT)
