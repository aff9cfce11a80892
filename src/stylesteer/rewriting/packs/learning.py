"""From a user's examples to the contents of a pack."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, zip_longest
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import binomtest

from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot, fetch
from stylesteer.models.loaded import Models
from stylesteer.models.sketch import sample_weights, sketch
from stylesteer.rewriting.opinions import opinions
from stylesteer.rewriting.packs import neutral
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.examples import Examples
from stylesteer.rewriting.packs.models import evaluating, identity, named
from stylesteer.rewriting.packs.settings import LearnSettings
from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.settings import Generation
from stylesteer.rewriting.style_model import StyleModel, artefact_kinds
from stylesteer.rewriting.teaching import Teacher, given_pairs
from stylesteer.scores import judge
from stylesteer.scores.scorer import Scorer

log = logging.getLogger(__name__)

_HELD_OUT = 500


@dataclass(frozen=True)
class Training:
    pairs: Sequence[Mapping[str, str]] | None  # Without them, the model writes its own.
    folder: Path | None  # for work in progress


def learn_contents(
    examples: Mapping[str, Examples],
    descriptions: Mapping[str, str],
    models: Models,
    settings: LearnSettings,
    training: Training | None,
) -> Contents:
    scorers = {name: fetch(name) for name in (settings.similarity, settings.perplexity)}
    checker = models.find_checker()
    words = {style: descriptions.get(style) or style for style in examples}
    with evaluating(models.language):
        if len(examples) == 1:
            [(style, own)] = examples.items()
            other = neutral.name_beside(style)
            side = neutral.neutral_side(
                style, words[style], own, models.language, settings.statistics
            )
            examples, words = {other: side, style: own}, {other: neutral.DESCRIPTION} | words
        style_model = StyleModel(
            styles=list(examples),
            descriptions=[words[style] for style in examples],
            examples=[each.steering for each in examples.values()],
            sentences=settings.model_dump(include={"statistics", "adapter"}),
        )
        # First, so that its warning comes before the slow part.
        judging = [each.judging for each in examples.values()]
        places = combinations(range(len(examples)), 2)
        accuracy = fmean(_accuracy(style_model, models, judging, *each) for each in places)
        style_model.fit(artefact_kinds().values(), models)
        if settings.opposite is None:
            opposed = opinions(style_model, models.embed)
        else:
            opposed = set(examples if settings.opposite else ())
        models.embed.forget()
        if training:
            teacher = Teacher(style_model, models, Generation(), 0, opposed, training.folder)
            rows = training.pairs
            teacher.teach(given_pairs(rows, style_model.styles) if rows else None)
    scorer = Scorer(scorers.__getitem__, perplexity=settings.perplexity)
    return Contents(
        style_model,
        sample_weights(models.language),
        models={
            "model": models.identity,
            "selector": identity(models.find_encoder()),
            "checker": identity(checker) if checker else named(settings.checker),
            "similarity": identity(scorers[settings.similarity]),
            "perplexity": identity(scorers[settings.perplexity]),
            "nli": named(settings.nli),
            "sts": named(settings.sts),
        },
        counts=[each.count for each in examples.values()],
        accuracy=accuracy,
        judge=_judge(examples, opposed, scorers[settings.similarity], scorer),
        settings={"dtype": settings.dtype},
        sketch=sketch(models.language),
    )


def _judge(
    examples: Mapping[str, Examples], opposed: set[str], encoder: Snapshot, scorer: Scorer
) -> Header:
    def between(sides: Mapping[str, Examples], styles: Sequence[str]) -> Header:
        judging = {style: each.judging for style, each in sides.items()}
        steering = {style: each.steering for style, each in sides.items()}
        return (
            judge.trained(judging, steering, encoder, True, hashed=True)
            | judge.ceilings({style: judging[style] for style in styles}, scorer.perplexities)
            | {"opposite": opposed >= set(styles)}
        )

    def rest(style: str) -> Examples:
        others = [each for name, each in examples.items() if name != style]
        halves = [e.steering for e in others], [e.judging for e in others]
        mixed = ([text for row in zip_longest(*half) for text in row if text] for half in halves)
        return Examples(0, *mixed)

    if len(examples) == 2:
        return between(examples, [*examples])
    return {"by_style": {s: between({"": rest(s), s: own}, [s]) for s, own in examples.items()}}


def _accuracy(
    styles: StyleModel, models: Models, unseen: list[list[str]], source: int, target: int
) -> float:
    """Of the selector, between two styles."""
    selector = styles.pair(source, target, models, seed=0).target.learnt(Selector)
    count = min(_HELD_OUT, len(unseen[source]), len(unseen[target]))
    first, second = (
        selector.style(source, models.embed(unseen[place][:count])) > 0.5
        for place in (source, target)
    )
    right = int(np.sum(~first) + np.sum(second))
    if right < 1.2 * count or binomtest(right, 2 * count, alternative="greater").pvalue >= 0.05:
        log.warning(
            "Warning: '%s' and '%s' cannot be told apart reliably (%.0f%% right, where chance is "
            "50%%), so expect little from rewriting. Give more examples, or clearer ones.",
            styles.styles[source],
            styles.styles[target],
            50 * right / count,
        )
    return 50 * right / count
