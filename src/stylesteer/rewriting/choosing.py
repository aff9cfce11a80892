"""How a method that chooses rates a candidate, and what its strength changes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.rewriting.checks.reasons import CHANGED, Candidate, Verdict
from stylesteer.rewriting.habits import tidied
from stylesteer.rewriting.method import Attempt, Choice
from stylesteer.rewriting.selector import Selector
from stylesteer.steering.component import StylePair
from stylesteer.steering.components.vector import Vector

# What a vector's strength gains between the strengths 0 and 1. At 0.5 it is as written.
_PUSH = 0.8


@dataclass(frozen=True)
class Rating:
    reasons: tuple[str, ...]  # why it is not acceptable
    merit: float
    suffices: bool  # No further round is needed.
    copied: bool

    @property
    def rank(self) -> tuple[bool, bool, int, float]:
        """Lowest first. Of rejected candidates, a copy says least about what went wrong."""
        rejected = bool(self.reasons)
        # Rounded, so that an embedding's last bits do not decide between equal texts.
        return rejected, rejected and self.copied, len(self.reasons), -round(self.merit, 4)


def source_style(text: str, pair: StylePair) -> float:
    """The probability that a text has the target style."""
    selector = pair.target.learnt(Selector)
    return float(selector.style(pair.source.place, pair.models.embed([text])[0]))


def already_styled(text: str, pair: StylePair) -> bool:
    selector = pair.target.learnt(Selector)
    return selector.passes(pair.source.place, text, pair.models.embed([text])[0])


def presented(output: str, pair: StylePair, choice: Choice | None) -> str:
    return tidied(output, pair.target.learnt(Selector).usual) if choice and choice.tidy else output


def likeliest_source(texts: Sequence[str], pairs: Sequence[StylePair]) -> list[StylePair]:
    """For each text, the pair whose source style does best against its closest rival."""
    if len(pairs) == 1 or not texts:
        return [pairs[0]] * len(texts)
    embeddings = pairs[0].models.embed(texts)
    pairs[0].models.embed.forget()

    def worst(own: StylePair) -> Floats:
        selector, rivals = own.source.learnt(Selector), (e for e in pairs if e is not own)
        return np.min([selector.style(each.source.place, embeddings) for each in rivals], 0)

    return [pairs[place] for place in np.argmax([*map(worst, pairs)], 0)]


def rate(candidate: Candidate, verdict: Verdict, choice: Choice) -> Rating:
    pair, copied = candidate.pair, candidate.output == candidate.source
    selector, place = pair.target.learnt(Selector), pair.source.place
    before, after = pair.models.embed([candidate.source, candidate.output])
    style, meaning = (
        float(selector.style(place, after)),
        float(selector.meaning(place, before, after)),
    )
    # A copy is an answer only for a sentence that already has the target style. And no check of
    # meaning notices an opinion that was not turned round.
    whole = copied or (pair.opposite and choice.least_entailment is not None)
    reasons = [*verdict.reasons, *[CHANGED] * (meaning < choice.least_meaning)]
    reasons += ["too little of the style"] * (style < max(choice.least_style, 0.5 * whole))
    wanted = 1 if choice.strength is None else max(choice.strength**1.5, 0.1)
    merit = min(style / wanted, 1) * meaning * verdict.entailment
    enough = choice.enough is not None and merit >= choice.enough
    enough |= choice.strength is not None and style >= wanted
    return Rating(tuple(dict.fromkeys(reasons)), merit, enough and not reasons, copied)


def pushed(attempt: Attempt, choice: Choice | None) -> Attempt:
    vector = (attempt.model_extra or {}).get(Vector.name)
    if not (vector and choice) or choice.strength is None:
        return attempt
    strength = vector.strength + _PUSH * (choice.strength - 0.5)
    return attempt.model_copy(
        update={Vector.name: vector.model_copy(update={"strength": strength})}
    )
