"""Check a user's examples, and divide them between the steering and the judge."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from stylesteer.base.errors import UserError
from stylesteer.base.fingerprints import fingerprint
from stylesteer.base.settings import check_known
from stylesteer.files.source import LONGEST_TEXT
from stylesteer.files.text import too_long
from stylesteer.packs.paragraphs import LONGEST_SENTENCE, sentences

T = TypeVar("T")

FEWEST = 10
# The most sentences in each half. More would cost time and space, and gain little.
_MOST = 1500
# Every pair of styles gets a classifier, so the work grows with the square of their number.
MOST_STYLES = 16
# The share of a style's sentences that another may have too. Parallel corpora share some.
_MOST_SHARED = 0.9


@dataclass(frozen=True)
class Examples:
    """The sentences of one style, in two halves."""

    count: int
    steering: list[str]
    judging: list[str]


def divide(styles: Mapping[str, Iterable[str]]) -> dict[str, Examples]:
    distinct = {name.strip().casefold() for name in styles} - {""}
    if not 0 < len(distinct) == len(styles) <= MOST_STYLES:
        raise UserError(f"Give from 1 to {MOST_STYLES} styles, each with a name of its own.")
    sides: dict[int, int] = {}  # so that a sentence of two styles is on one side in both
    exact: dict[str, set[int]] = {name: set() for name in styles}
    found = {name: _divide(name, texts, sides, exact[name]) for name, texts in styles.items()}
    for (first, own), (second, other) in combinations(exact.items(), 2):
        if (shared := len(own & other)) > _MOST_SHARED * min(len(own), len(other)):
            raise UserError(
                f"'{first}' and '{second}' have the same sentences ({shared} of them), so there is "
                "no difference to learn. Give each style its own file, sheet or column, or name "
                "the column of style names with --style-column."
            )
    return found


def _divide(name: str, texts: Iterable[str], sides: dict[int, int], exact: set[int]) -> Examples:
    """`exact` gains a hash of each sentence. Two styles may differ only in capitals or marks."""
    if isinstance(texts, str):
        raise UserError(f"Give the examples of '{name}' as a list of texts, not as one string.")
    halves: tuple[list[str], list[str]] = [], []
    seen: set[int] = set()
    counts, shuffler = [0, 0], random.Random(0)
    for text in texts:
        check_text(text, f"An example of '{name}'")
        for sentence in sentences(text):
            exact.add(hash(sentence))
            if (key := hash(fingerprint(sentence))) in seen:
                continue
            seen.add(key)
            side = sides.setdefault(key, int(counts[1] < counts[0]))
            counts[side] += 1
            _sample(halves[side], sentence, counts[side], shuffler)
    if len(seen) < FEWEST or not all(halves):
        raise UserError(
            f"'{name}' has too few examples: {len(seen)} different sentences. Give at least "
            f"{FEWEST}, and a few hundred if you can."
        )
    for half in halves:
        shuffler.shuffle(half)
    return Examples(len(seen), *halves)


def read_pairs(rows: Iterable[Mapping[str, str]], styles: Sequence[str]) -> list[dict[str, str]]:
    """Each row has one text in two or more of the styles. Blank texts are left out."""
    found: list[dict[str, str]] = []
    shuffler, met = random.Random(0), 0
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise UserError(f"Pair {number} is {row!r}. Give a dict from style names to texts.")
        check_known("style", map(str, row), styles, f"Pair {number}")
        for text in row.values():
            check_text(text, f"A text of pair {number}")
        texts = {name: " ".join(text.split()) for name, text in row.items() if text.strip()}
        if len(texts) > 1 and max(map(len, texts.values())) <= 2 * LONGEST_SENTENCE:
            met += 1
            _sample(found, texts, met, shuffler)
    for style in styles:
        if (count := sum(style in row for row in found)) < FEWEST:
            raise UserError(
                f"Only {count} pairs have a text in '{style}' and in another style, each of at "
                f"most {2 * LONGEST_SENTENCE} characters. Give at least {FEWEST}."
            )
    return found


def _sample(sample: list[T], item: T, number: int, shuffler: random.Random) -> None:
    """Reservoir sampling, so that a large file is never all in memory. `number` counts from 1."""
    if number <= _MOST:
        sample.append(item)
    elif (place := shuffler.randrange(number)) < _MOST:
        sample[place] = item


def check_text(text: object, place: str, longest: int = LONGEST_TEXT) -> None:
    if not isinstance(text, str):
        raise UserError(f"{place} is {text!r}, not text.")
    if len(text) > longest:
        raise too_long(place, longest)
