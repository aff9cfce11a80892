"""From examples of two styles to the contents of a pack."""

import logging
from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
from scipy.stats import binomtest

from stylesteer.base.storage import Header
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import LanguageModel, load
from stylesteer.models.perplexity import perplexities
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.examples import Examples
from stylesteer.rewriting.packs.models import evaluating, identity, sample_weights
from stylesteer.rewriting.packs.settings import LearnSettings
from stylesteer.rewriting.selector import Embedder, Selector
from stylesteer.scores.form import perplexity_ceiling
from stylesteer.scores.judge import train_judge
from stylesteer.steering.collect import collect

log = logging.getLogger(__name__)

_HELD_OUT, _CALIBRATION = 500, 200


def learn_contents(
    examples: Mapping[str, Examples],
    descriptions: Mapping[str, str],
    model: LanguageModel,
    made_with: Header,
    settings: LearnSettings,
) -> Contents:
    roles = ("selector", "similarity", "perplexity")
    snapshots = {role: fetch(getattr(settings, role)) for role in roles}
    halves = list(examples.values())

    embedder = Embedder(snapshots["selector"])
    selector = Selector.train(*(embedder(each.steering) for each in halves))
    count = min(_HELD_OUT, *(len(each.judging) for each in halves))
    first, second = (selector.style(embedder(each.judging[:count])) > 0.5 for each in halves)
    right = int(np.sum(~first) + np.sum(second))
    distinct = (
        right >= 1.2 * count and binomtest(right, 2 * count, alternative="greater").pvalue < 0.05
    )
    if not distinct:
        log.warning(
            "Warning: these two styles cannot be told apart reliably (%.0f%% right, where chance "
            "is 50%%), so expect little from rewriting. Give more examples, or clearer ones.",
            50 * right / count,
        )

    arrays = {"weights": sample_weights(model)}
    arrays |= {f"selector/{name}": each for name, each in asdict(selector).items()}
    with evaluating(model):
        statistics = collect(model, *(each.steering[: settings.statistics] for each in halves))
    for place, each in enumerate(statistics):
        arrays |= each.arrays(str(place))

    scorer = load(snapshots["perplexity"], "float32")
    judging = {style: each.judging for style, each in examples.items()}
    return Contents(
        styles=list(examples),
        descriptions=[descriptions.get(style) or style for style in examples],
        models={"model": made_with} | {role: identity(each) for role, each in snapshots.items()},
        counts=[each.count for each in halves],
        accuracy=50 * right / count,
        judge=asdict(train_judge(judging, cased=True, hashed=True)),
        ceilings=[
            perplexity_ceiling(perplexities(scorer, texts[:_CALIBRATION]))
            for texts in judging.values()
        ],
        examples=[each.steering for each in halves],
        arrays=arrays,
    )
