"""From a user's examples to the contents of a pack."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from stylesteer.base.arrays import Floats
from stylesteer.base.storage import Header
from stylesteer.models.hub import fetch
from stylesteer.models.loaded import Models
from stylesteer.models.sketch import sample_weights, sketch
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.examples import Examples
from stylesteer.rewriting.packs.models import evaluating, identity
from stylesteer.rewriting.packs.settings import LearnSettings
from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.style_model import StyleModel, artefact_kinds
from stylesteer.scores import judge
from stylesteer.scores.opinions import opposite_by_direction, opposite_by_name
from stylesteer.scores.scorer import Scorer
from stylesteer.steering.component import StylePair

log = logging.getLogger(__name__)

_HELD_OUT = 500


def learn_contents(
    examples: Mapping[str, Examples],
    descriptions: Mapping[str, str],
    models: Models,
    settings: LearnSettings,
) -> Contents:
    scorers = {name: fetch(name) for name in (settings.similarity, settings.perplexity)}
    judging = {style: each.judging for style, each in examples.items()}
    style_model = StyleModel(
        styles=list(examples),
        descriptions=[descriptions.get(style) or style for style in examples],
        examples=[each.steering for each in examples.values()],
        sentences={"statistics": settings.statistics},
    )
    # First, so that its warning comes before the slow part.
    accuracy = _accuracy(style_model.pair(0, 1, models, seed=0), *judging.values())
    with evaluating(models.language):
        style_model.fit(artefact_kinds().values(), models)
    if (opposite := settings.opposite) is None:
        opposite = are_opposite(style_model, models.embed)
    models.embed.forget()
    steering = {style: each.steering for style, each in examples.items()}
    scorer = Scorer(scorers.__getitem__, perplexity=settings.perplexity)
    return Contents(
        style_model,
        sample_weights(models.language),
        models={
            "model": models.identity,
            "selector": identity(models.find_encoder()),
            "similarity": identity(scorers[settings.similarity]),
            "perplexity": identity(scorers[settings.perplexity]),
            "nli": _named(settings.nli),
            "sts": _named(settings.sts),
        },
        counts=[each.count for each in examples.values()],
        accuracy=accuracy,
        judge=judge.trained(judging, steering, scorers[settings.similarity], True, hashed=True)
        | judge.ceilings(judging, scorer.perplexities)
        | {"opposite": opposite},
        sketch=sketch(models.language),
    )


def are_opposite(style_model: StyleModel, embed: Callable[[Sequence[str]], Floats] | None) -> bool:
    """It needs no examples, which a pack may lack."""
    toward_second = Selector(**style_model.arrays[Selector.name, 1]).weights[0, :-1]
    by_name = map(opposite_by_name, (style_model.styles, style_model.descriptions))
    return any(by_name) or bool(embed and opposite_by_direction(toward_second, embed))


def _named(model: str) -> Header:
    """Only `score` needs it, so one from the Hub is not downloaded yet."""
    return identity(fetch(model)) if Path(model).is_dir() else {"name": model, "revision": None}


def _accuracy(pair: StylePair, sources: list[str], targets: list[str]) -> float:
    """Of the selector, on examples that it has not seen."""
    selector, count = pair.target.learnt(Selector), min(_HELD_OUT, len(sources), len(targets))
    first, second = (
        selector.style(pair.source.place, pair.models.embed(texts[:count])) > 0.5
        for texts in (sources, targets)
    )
    right = int(np.sum(~first) + np.sum(second))
    if right < 1.2 * count or binomtest(right, 2 * count, alternative="greater").pvalue >= 0.05:
        log.warning(
            "Warning: these two styles cannot be told apart reliably (%.0f%% right, where chance "
            "is 50%%), so expect little from rewriting. Give more examples, or clearer ones.",
            50 * right / count,
        )
    return 50 * right / count
