"""What a rewrite gives back."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

GAVE_UP = "no acceptable rewrite"
_SEPARATOR = "; "
_NAMED = re.compile(r"sentence \d+ \(“[^“”]*”\): ")
_SHOWN = 40  # characters of a sentence
_FATES = ("rewritten", "unchanged", "flagged")
_LEFT_ALONE = {
    "quotation": "quotation{s}",
    "quote": "quoted line{s}",
    "greeting": "greeting{s} or sign-off{s}",
    "name": "line{s} with a name, title or address",
    "header": "line{s} of mail headers",
    "label": "short heading{s} or label{s}",
    "code": "line{s} of code or markup",
    "marked": "line{s} marked as not to be translated",
    "long": "sentence{s} too long to rewrite",
    "unsure": "line{s} that may or may not be one sentence",
}


@dataclass(frozen=True)
class Result:
    """`flag` is empty, or says why the output should be looked at.

    `sentences` counts those that were `rewritten`, `unchanged` and `flagged`. `left_alone` counts
    what never went to the model, by its kind.
    """

    input: str
    output: str
    flag: str = ""
    alternatives: tuple[str, ...] = ()
    sentences: dict[str, int] = field(default_factory=dict, compare=False, repr=False)
    left_alone: dict[str, int] = field(default_factory=dict, compare=False, repr=False)


def summary(sentences: Mapping[str, int], left_alone: Mapping[str, int]) -> str:
    """What became of a whole input, from the sums of its results' counts."""
    count = sum(sentences.values())
    fates = ", ".join(f"{sentences.get(each, 0):,} {each}" for each in _FATES)
    said = (
        f"{count:,} sentence{'s' * (count != 1)}: {fates}." if count else "No sentence to rewrite."
    )
    return f"{said} {what_was_left(left_alone)}".rstrip()


def what_was_left(counts: Mapping[str, int]) -> str:
    """Empty if nothing was."""
    parts = [
        f"{count:,} {name.format(s='s' * (count != 1))}"
        for kind, name in _LEFT_ALONE.items()
        if (count := counts.get(kind))
    ]
    return f"Left alone: {'; '.join(parts)}." if parts else ""


def flag_of(sentences: Iterable[tuple[str, tuple[str, ...]]]) -> str:
    """From each sentence of a text, and the reasons to doubt its rewrite."""
    return _SEPARATOR.join(
        f"sentence {number} (“{_start(sentence)}”): {_SEPARATOR.join(reasons)}"
        for number, (sentence, reasons) in enumerate(sentences, 1)
        if reasons
    )


def as_record(result: Result) -> dict[str, object]:
    """A result as the columns that scores read."""
    parts = [each.split(_SEPARATOR) for each in _NAMED.split(result.flag)]
    # After GAVE_UP come the faults of a candidate, which is not the output. But a flag that names
    # no sentence may mix the reasons of several.
    cut = any("cut" in each and not (GAVE_UP in each and len(parts) > 1) for each in parts)
    stop = "length" if cut else "eos"
    flagged = any(GAVE_UP in each for each in parts) and result.input == result.output
    return {"input": result.input, "output": result.output, "stop": stop, "flagged": flagged}


def _start(sentence: str) -> str:
    shown = re.sub("[“”]", '"', "".join(each if each.isprintable() else " " for each in sentence))
    return shown if len(shown) <= _SHOWN else f"{shown[: _SHOWN - 1].rstrip()}…"
