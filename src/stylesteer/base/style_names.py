"""What the names of two styles say about them."""

from collections.abc import Iterable

from stylesteer.base.fingerprints import WORD

_SIDES = [
    ("positive pos praise", "negative neg complaint complaints"),
    ("democrat democrats democratic liberal left", "republican republicans conservative right"),
    ("pro for agree", "anti con against disagree"),
]


def opposite_by_name(styles: Iterable[str]) -> bool:
    """Such as `positive` and `negative`, or `pro_tax` and `anti_tax`."""
    first, second = (set(WORD.findall(name.replace("_", " ").casefold())) for name in styles)
    differences = first - second, second - first
    return any(
        one & set(side.split()) and other & set(rival.split())
        for side, rival in _SIDES
        for one, other in (differences, differences[::-1])
    )
