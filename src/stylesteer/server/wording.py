"""Flags, scores and refusals, in sentences for the person who asked."""

from collections.abc import Mapping
from typing import Any

from stylesteer.packs.documents.outline import Done, Outline, Rewritten
from stylesteer.packs.results import GAVE_UP, what_was_left
from stylesteer.scores import outcome

_NOTHING_EARNED = {
    outcome.FLAGGED: "the method gave up, and returned the original",
    outcome.MISSED: "it missed the style",
    outcome.UNMOVED: "it did not move, as it has hardly more of the style than the original",
}
# By the start of pydantic's name for the error.
_PROBLEMS = {
    "missing": "is missing",
    "value_error": "{error}",
    "string_too_long": "is over the limit of {max_length:,} characters",
    "string_unicode": "has half of an emoji",
    "string": "must be text, in quotes",
    "too_long": "has more than {max_length:,} items",
    "list": "must be a list",
    "tuple": "must be a list",
    "int": "must be a whole number",
    "float": "must be a number",
    "less_than_equal": "must be {le:g} at most",
    "greater_than_equal": "must be {ge:g} at least",
    "literal": "must be {expected}",
    "": "is not valid",
}


def note(made: Rewritten) -> str:
    """The flag of one sentence. Empty if it has none."""
    reasons = made.reasons
    causes = "; ".join(outcome.FLAWS.get(each, each) for each in reasons if each != GAVE_UP)
    if GAVE_UP in reasons:
        why = "its first rewrites failed" if made.versions[1:] else "no rewrite passed"
        return f"Left as it was, since {why} the checks{causes and ': '}{causes}."
    return f"Check this one: {causes}." if causes else ""


def notes(outline: Outline, done: Done) -> list[str]:
    """The flags of a short text, and what was left alone in it."""
    found = [note(done[each.key]) for each in outline.sentences]
    if len(found) > 1:
        found = [f"Sentence {number}. {each}" for number, each in enumerate(found, 1) if each]
    return [*filter(None, [*found, what_was_left(outline.left_alone)])]


def why_zero(scores: Mapping[str, Any]) -> str:
    """Empty unless the faithful score, out of 100, rounds to 0."""
    if scores["faithful"] is None or scores["faithful"] >= 0.005:
        return ""
    found = [_NOTHING_EARNED.get(each, f"it is {each}") for each in outcome.reasons(scores)]
    return ", and ".join(found) or "its meaning times its fluency is that low"


def bad_request(problem: Mapping[str, Any]) -> str:
    """From one of pydantic's errors, whose own message speaks of Python's types."""
    kind, (_, *path) = problem["type"], problem["loc"]
    if kind == "json_invalid" or not (path or kind == "value_error"):
        return "Send a JSON object, with Content-Type: application/json."
    steps = [f"item {each + 1}" if isinstance(each, int) else f"'{each}'" for each in path]
    place = " of ".join(reversed(steps)) or "the request"
    text = next(text for start, text in _PROBLEMS.items() if kind.startswith(start))
    return f"{place[0].upper()}{place[1:]} {text.format(**problem.get('ctx', {}))}."
