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
