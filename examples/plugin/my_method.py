"""A plug-in with a neuron ranking, a component and a score. config.yaml puts them in a table."""

import numpy as np

from stylesteer.plugins import Component, Ranking, Score, Statistics, SteeringVector, register, top


@register("effect-size")
class EffectSize(Ranking):
    """The neurons whose mean most exceeds the other style's, in standard deviations.

    It declares no k, so a run chooses one on validation.
    """

    def select(self, style, other, k):
        (mean, variance), (other_mean, other_variance) = style.ffn, other.ffn
        return top((mean - other_mean) / np.sqrt(variance + other_variance + 1e-12), k)


@register("every-layer")
class EveryLayer(Component):
    """Adds a little of the difference between the styles' means at the input of every block."""

    provides = "vector"
    needs = (Statistics,)

    # A field is a setting: in config, and with `--set strength=0.2`.
    strength: float = 0.1

    def prepare(self, pair):
        source, target = pair.source.learnt(Statistics), pair.target.learnt(Statistics)
        return SteeringVector("stream", self.strength * (target.stream[0] - source.stream[0]))


@register("words_kept")
class WordsKept(Score):
    title = "Words of the source that the output keeps"
    scale = 100
    limits = (0, 100)
    skips_flagged = True

    def measure(self, records, scorer):
        sources, outputs = (
            records[column].str.lower().str.split() for column in ("input", "output")
        )
        return [
            len(set(source) & set(output)) / len(set(source))
            for source, output in zip(sources, outputs, strict=True)
        ]
