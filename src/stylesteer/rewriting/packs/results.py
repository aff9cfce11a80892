"""What a rewrite gives back."""

from dataclasses import dataclass

GAVE_UP = "no acceptable rewrite"
FLAG_SEPARATOR = "; "


@dataclass(frozen=True)
class Result:
    """`flag` is empty, or says why the output should be looked at."""

    input: str
    output: str
    flag: str = ""


def as_record(result: Result) -> dict[str, object]:
    """With the columns that scores read."""
    flags = result.flag.split(FLAG_SEPARATOR)
    return {
        "input": result.input,
        "output": result.output,
        "stop": "length" if "cut" in flags else "eos",
        "flagged": GAVE_UP in flags and result.input == result.output,
    }
