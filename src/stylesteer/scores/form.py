"""The flaws of an output that need no model to see."""

import re
from collections import Counter

from stylesteer.base.fingerprints import WORD

_RUNS = re.compile(r"([^\s\d].{0,7}?)\1{4,}")


def words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def surface_flaw(source: str, output: str, cut: bool) -> str:
    """The name of the output's first flaw, or an empty string."""
    before, after = words(source), words(output)
    if not after:
        return "empty"
    if cut:
        return "cut"
    if _loops(source, output):
        return "loop"
    # The constant leaves room for "Could you please ..." around a short source.
    return "run-on" if len(after) > 1.5 * len(before) + 6 else ""


def continuation_flaw(prompt: str, output: str) -> str:
    """A continuation may be cut short, and has no source to set its length."""
    if not words(output):
        return "empty"
    return "loop" if _loops(prompt, prompt + output) else ""


def _loops(source: str, output: str) -> bool:
    """Repetition beyond the source's own. "I do not know and I do not care" is not yet one."""
    before, after = words(source), words(output)
    repeats = any(
        _most_often(after, length) > max(allowed, _most_often(before, length))
        for length, allowed in ((2, 2), (4, 1))
    )
    return (
        repeats
        or (_has_triple(after) and not _has_triple(before))
        or _longest_run(output) > max(_longest_run(source), 7)
    )


def _most_often(tokens: list[str], length: int) -> int:
    phrases = (tuple(tokens[start : start + length]) for start in range(len(tokens) - length + 1))
    return max(Counter(phrases).values(), default=0)


def _has_triple(tokens: list[str]) -> bool:
    return any(a == b == c for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False))


def _longest_run(text: str) -> int:
    return max((len(match[0]) for match in _RUNS.finditer(text)), default=0)
