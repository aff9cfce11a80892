"""Which of a style model's styles are opinions, so that a rewrite contradicts its source."""

from collections.abc import Callable, Sequence
from itertools import combinations

from stylesteer.base.arrays import Floats
from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.scores.opinions import opposite_by_direction, opposite_by_name


def opinions(model: StyleModel, embed: Callable[[Sequence[str]], Floats] | None) -> set[str]:
    """Those that have an opposite. It needs no examples, which a pack may lack."""
    pairs = [*combinations(range(len(model.styles)), 2)]
    named = [
        pair
        for pair in pairs
        for names in (model.styles, model.descriptions)
        if opposite_by_name(names[place] for place in pair)
    ]
    # Praise differs from any third style a little as it does from complaints, so names go first.
    found = named or [
        (first, second)
        for first, second in pairs
        if embed
        and opposite_by_direction(model.arrays[Selector.name, second]["weights"][first, :-1], embed)
    ]
    return {model.styles[place] for pair in found for place in pair}
