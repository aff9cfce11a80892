"""From a user's examples to the contents of a pack."""

import logging
from collections.abc import Mapping, Sequence
from itertools import combinations, zip_longest
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import binomtest

from stylesteer.base.language_names import ENGLISH, UNDETERMINED
from stylesteer.base.languages import languages_of
from stylesteer.base.storage import Header
from stylesteer.models.hub import Snapshot, fetch
from stylesteer.models.loaded import Models
from stylesteer.models.sketch import sample_weights, sketch
from stylesteer.packs.contents import Contents
from stylesteer.packs.examples import Examples
from stylesteer.packs.models import evaluating, identity, named
from stylesteer.packs.neutral import DESCRIPTION, neutral_side
from stylesteer.packs.opinions import opinions
from stylesteer.packs.settings import LearnSettings
from stylesteer.rewriting.prompt import instruction_in
from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.settings import Generation
from stylesteer.rewriting.style_model import StyleModel, artefact_kinds
from stylesteer.rewriting.teaching import Teacher, given_pairs
from stylesteer.scores import judge
from stylesteer.scores.scorer import Scorer

log = logging.getLogger(__name__)

_HELD_OUT = 500
_TOO_ALIKE = (
    "Warning: '%s' and '%s' cannot be told apart reliably (%.0f%% right, where chance is 50%%), so "
    "expect little from rewriting. Give more examples, or clearer ones."
)


def learn_contents(
    examples: Mapping[str, Examples],
    descriptions: Mapping[str, str],
    models: Models,
    settings: LearnSettings,
    language: str,
    pairs: Sequence[Mapping[str, str]] | None,
    checkpoints: Path | None,
) -> Contents:
    """Adapters are trained unless `pairs` is None. If it is empty, the model writes its own."""
    generation = Generation(instruction=instruction_in(language))
    needed = settings.model_dump(include={"similarity", "perplexity", "fluency"})
    scorers = {name: fetch(name) for name in needed.values() if name}
    checker = models.find_checker()
    words = {style: descriptions.get(style) or style for style in examples}
    with evaluating(models.language):
        if len(examples) == 1:
            [(style, own)] = examples.items()
            other = "plain" if style.strip().casefold() == "neutral" else "neutral"
            side = neutral_side(
                style, words[style], own, models.language, generation, settings.statistics
            )
            examples, words = {other: side, style: own}, {other: DESCRIPTION} | words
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
        kinds = artefact_kinds().values()
        wanted = (each for each in kinds if not each.gradients or each.name in settings.fit)
        style_model.fit(wanted, models, generation.instruction)
        if settings.opposite is None:
            opposed = opinions(style_model, models.embed)
        else:
            opposed = set(examples if settings.opposite else ())
        models.embed.forget()
        if pairs is not None:
            teacher = Teacher(style_model, models, generation, 0, opposed, checkpoints)
            teacher.teach(given_pairs(pairs, style_model.styles) if pairs else None)
    scorer = Scorer(scorers.__getitem__, **needed)
    languages = {language, *languages_of(style_model.examples or ())} - {UNDETERMINED}
    return Contents(
        style_model,
        sample_weights(models.language),
        models={
            "model": models.identity,
            "selector": identity(models.find_encoder()),
            "checker": identity(checker) if checker else named(settings.checker),
            **{role: identity(scorers[e]) if e else named(e) for role, e in needed.items()},
            "nli": named(settings.nli),
            "sts": named(settings.sts),
        },
        counts=[each.count for each in examples.values()],
        accuracy=accuracy,
        judge=_judge(examples, opposed, language, scorers[settings.similarity], scorer),
        settings={"dtype": settings.dtype, "languages": sorted(languages)}
        | generation.model_dump(exclude_defaults=True),
        sketch=sketch(models.language),
    )


def _judge(
    examples: Mapping[str, Examples],
    opposed: set[str],
    language: str,
    encoder: Snapshot,
    scorer: Scorer,
) -> Header:
    def between(sides: Mapping[str, Examples], styles: Sequence[str]) -> Header:
        judging = {style: each.judging for style, each in sides.items()}
        steering = {style: each.steering for style, each in sides.items()}
        trained = judge.trained(judging, steering, encoder, True, hashed=True)
        usual = judge.calibration({style: judging[style] for style in styles}, scorer)
        stated = {} if language == ENGLISH else {"language": language}
        return trained | usual | stated | {"opposite": opposed >= set(styles)}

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
    """The selector's accuracy between two styles, in percent."""
    selector = styles.pair(source, target, models, seed=0).target.learnt(Selector)
    count = min(_HELD_OUT, len(unseen[source]), len(unseen[target]))
    embeddings = (models.embed(unseen[place][:count]) for place in (source, target))
    first, second = (selector.style(source, each) > 0.5 for each in embeddings)
    right = int(np.sum(~first) + np.sum(second))
    if right < 1.2 * count or binomtest(right, 2 * count, alternative="greater").pvalue >= 0.05:
        log.warning(_TOO_ALIKE, styles.styles[source], styles.styles[target], 50 * right / count)
    return 50 * right / count
