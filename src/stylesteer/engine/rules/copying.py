"""Greedy decoding that leans toward the source's words, so that only sure changes are made."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from pydantic import NonNegativeFloat

from stylesteer.base.registry import register
from stylesteer.engine.rule import DecodingRule, Needs

if TYPE_CHECKING:
    from torch import Tensor

    from stylesteer.engine.step import Step
    from stylesteer.models.language_model import LanguageModel

# Not the parts of a contraction, which belongs to the style.
_WORD = re.compile(r"(?<![\w'’])(?!\w+n['’]t)\w+")
_FARTHEST = 6  # words that an output may skip and still be followed


@register("copying")
class Copying(DecodingRule):
    # Added to the logit of the source's next word. Its other unwritten words get half.
    bonus: NonNegativeFloat = 3

    def needs(self, model: "LanguageModel") -> Needs:
        return Needs(drafts=True)

    def choose(self, step: "Step") -> "Tensor":
        logits, model = step.penalise(step.logits()), step.model
        bonuses: dict[tuple[int, int], float] = {}
        for place, row in enumerate(step.rows):
            source = row.request.source or model.decode([*row.request.prompt])
            for word, share in _wanted(source, model.decode(row.tokens)):
                bonuses |= {(place, each): self.bonus * share for each in model.first_tokens(word)}
        places, tokens = ([cell[axis] for cell in bonuses] for axis in (0, 1))
        logits[places, tokens] += logits.new_tensor([*bonuses.values()])
        return logits.argmax(-1)


def _wanted(source: str, output: str) -> list[tuple[str, float]]:
    """The source's words that are not yet written, each with its share of the bonus."""
    words, written = (_WORD.findall(each.lower()) for each in (source, output))
    rest = words
    for word in written:
        rest = rest[rest.index(word) + 1 :] if word in rest[:_FARTHEST] else rest
    return [(each, 0.5) for each in Counter(words) - Counter(written)] + [(e, 1) for e in rest[:1]]
