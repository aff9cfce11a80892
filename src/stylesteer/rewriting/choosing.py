"""How a method that chooses rates a candidate, and what its strength changes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.engine.rules.copying import Copying
from stylesteer.rewriting.checks.reasons import CHANGED, Candidate, Verdict
from stylesteer.rewriting.habits import tidied
from stylesteer.rewriting.method import Attempt, Choice
from stylesteer.rewriting.selector import Selector
from stylesteer.steering.component import StylePair

_WEAK = "too little of the style"
# A source with this style rating has the target style beyond doubt.
_CLEARLY_STYLED = 0.8
# Below that, the rating may come from its topic. It has the style if a rewrite adds less than this.
_LEAST_GAIN = 0.08
# At this rating, a text is as likely to have the target style as not.
_EVEN = 0.5


@dataclass(frozen=True)
class Rating:
    reasons: tuple[str, ...]  # why it is not acceptable
    style: float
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


def already_styled(text: str, pair: StylePair, rewrites: Collection[Rating]) -> bool:
    # A model that has seen demonstrations seldom copies a text that needs a change. Once it has
    # tried a change and failed, the selector must agree.
    if pair.demonstrations:
        copies = [each for each in rewrites if each.copied]
        agreed = any(each.style >= _EVEN for each in copies) and all(e.reasons for e in rewrites)
        return agreed or 0 < len(copies) == len(rewrites)
    selector, style = pair.target.learnt(Selector), source_style(text, pair)
    gains_little = bool(rewrites) and all(each.style < style + _LEAST_GAIN for each in rewrites)
    passes = selector.passes(pair.source.place, text, pair.models.embed([text])[0])
    return passes and (style >= _CLEARLY_STYLED or gains_little)


def may_help(attempts: Sequence[Attempt], pair: StylePair, made: Collection[Rating]) -> bool:
    """Keeping closer to the source helps only while every candidate has changed its meaning."""
    only_closer = all(isinstance(e.decoding, Copying) and not e.components for e in attempts)
    passed = any({*each.reasons} <= {_WEAK} for each in made)
    return not (only_closer and (passed or pair.opposite))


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
    style = float(selector.style(place, after))
    if turned := pair.opposite and choice.least_entailment is not None:
        before, after = (selector.without_style(place, each) for each in (before, after))
    meaning = float(selector.meaning(place, before, after))
    # A copy is an answer only for a sentence that already has the target style. And no check of
    # meaning notices an opinion that was not turned round.
    least = max(choice.least_style, _EVEN * (copied or turned))
    reasons = [*verdict.reasons, *[CHANGED] * (meaning < choice.least_meaning)]
    reasons += [_WEAK] * (style < least or (copied and choice.keep_styled))
    merit = style * meaning * verdict.entailment
    enough = choice.enough is not None and merit >= choice.enough
    if choice.strength is not None:
        # Of those with enough style the most faithful wins, or else the one with the most style.
        # The candidates do not depend on the strength, so more of it never gives less style.
        wanted = max(choice.strength**1.5, 0.1)
        reached = style >= ((1 + wanted) / 2 if pair.opposite else wanted)
        merit, enough = 1 + meaning * verdict.entailment if reached else style, enough or reached
    return Rating(tuple(dict.fromkeys(reasons)), style, merit, enough and not reasons, copied)
