"""Which of a style model's styles are opinions, so that a rewrite contradicts its source."""

from collections.abc import Callable, Sequence
from itertools import combinations

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header
from stylesteer.base.style_names import opposite_by_name
from stylesteer.packs.contents import Contents
from stylesteer.packs.models import pinned
from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.scores.opinions import opposite_by_direction


def opinions(model: StyleModel, embed: Callable[[Sequence[str]], Floats] | None) -> set[str]:
    """The styles that have an opposite. This reads no examples, since a pack may lack them."""
    pairs = [*combinations(range(len(model.styles)), 2)]
    found = []
    for names in (model.styles, model.descriptions):
        found += [pair for pair in pairs if opposite_by_name(names[place] for place in pair)]
    # Names go first: by direction alone, praise can also look opposite to an unrelated style.
    if embed and not found:
        directions = {(a, b): model.arrays[Selector.name, b]["weights"][a, :-1] for a, b in pairs}
        found = [pair for pair in pairs if opposite_by_direction(directions[pair], embed)]
    return {model.styles[place] for pair in found for place in pair}


def judges_of(contents: Contents) -> dict[str, Header]:
    """Each style's judge, with `opposite` filled in where the pack does not store it.

    That takes the selector's encoder, so it is done on first use and not on reading.
    """
    judges = {style: contents.judge_of(style) for style in contents.style_model.styles}
    if all("opposite" in judge for judge in judges.values()):
        return judges
    from stylesteer.models.encoder import Embedder

    try:
        embed = Embedder(pinned(contents.models["selector"]))
    except UserError:  # Scoring and most methods work without the encoder.
        embed = None
    opposed = opinions(contents.style_model, embed)
    return {style: judge | {"opposite": style in opposed} for style, judge in judges.items()}
