"""What a rewrite gives back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

GAVE_UP = "no acceptable rewrite"
_SEPARATOR = "; "
_NAMED = re.compile(r"sentence \d+ \(“[^“”]*”\): ")
_SHOWN = 40  # characters of a sentence


@dataclass(frozen=True)
class Result:
    """`flag` is empty, or says why the output should be looked at."""

    input: str
    output: str
    flag: str = ""
    alternatives: tuple[str, ...] = ()


def flag_of(sentences: Iterable[tuple[str, tuple[str, ...]]]) -> str:
    """From each sentence of a text, and the reasons to doubt its rewrite."""
    return _SEPARATOR.join(
        f"sentence {number} (“{_start(sentence)}”): {_SEPARATOR.join(reasons)}"
        for number, (sentence, reasons) in enumerate(sentences, 1)
        if reasons
    )


def as_record(result: Result) -> dict[str, object]:
    """With the columns that scores read."""
    parts = [each.split(_SEPARATOR) for each in _NAMED.split(result.flag)]
    return {
        "input": result.input,
        "output": result.output,
        # After GAVE_UP come the faults of a candidate, which is not the output.
        "stop": "length" if any("cut" in e and not _gave_up(e, parts) for e in parts) else "eos",
        "flagged": any(GAVE_UP in each for each in parts) and result.input == result.output,
    }


def _gave_up(reasons: list[str], parts: list[list[str]]) -> bool:
    return GAVE_UP in reasons and len(parts) > 1  # Earlier flags pooled all sentences' reasons.


def _start(sentence: str) -> str:
    shown = re.sub("[“”]", '"', "".join(each if each.isprintable() else " " for each in sentence))
    return shown if len(shown) <= _SHOWN else f"{shown[: _SHOWN - 1].rstrip()}…"
