"""Describe the neurons of a style model's styles, as plain data."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from stylesteer.base.arrays import Neurons
from stylesteer.base.progress import progress
from stylesteer.models.language_model import LanguageModel
from stylesteer.steering.neurons.reading import read
from stylesteer.steering.statistics import Statistics

SENTENCES = 200  # of each style, in which contexts are looked for
_CONTEXTS, _TOKENS = 4, 6
_AROUND = 50  # characters on each side of a word
_TOGETHER = 256  # neurons in one product with the head

Neuron = dict[str, Any]


def describe(
    model: LanguageModel,
    masks: Mapping[str, Neurons],
    statistics: Mapping[str, Statistics],
    examples: Mapping[str, Sequence[str]],
) -> list[Neuron]:
    """All are by style. A style's neurons come in the order of how much more active they are in
    it than in the next style. With no examples there are no contexts."""
    every = np.logical_or.reduce([*masks.values()])
    contexts, found = _contexts(model, every, examples), []
    for style, mask in masks.items():
        own, promoted = statistics[style], _promoted(model, mask, statistics[style])
        lead = own.mean - np.max([e.mean for name, e in statistics.items() if name != style], 0)
        for layer, index in sorted(promoted, key=lambda place: -lead[place]):
            neuron: Neuron = {"style": style, "layer": layer, "index": index}
            for key, field in (("mean", "mean"), ("firing_rate", "frequency")):
                values = {name: getattr(e, field)[layer, index] for name, e in statistics.items()}
                neuron[key] = {name: round(float(value), 4) for name, value in values.items()}
            neuron["promotes"] = promoted[layer, index]
            found.append(neuron | {"contexts": contexts.get((layer, index), [])})
    return found


def _contexts(
    model: LanguageModel, neurons: Neurons, examples: Mapping[str, Sequence[str]]
) -> dict[tuple[int, int], list[dict[str, Any]]]:
    """The word that excites a neuron most, in each of the sentences that do."""
    sentences = [(style, e) for style, own in examples.items() for e in own[:SENTENCES]]
    if not sentences or not neurons.any():
        return {}
    peaks = np.full((len(sentences), int(neurons.sum())), -np.inf, np.float32)
    words, spans = np.zeros(peaks.shape, np.int16), []
    with progress(len(sentences), "Reading examples", "sentences") as bar:
        for row, reading in enumerate(read(model, [text for _, text in sentences], neurons)):
            if reading.spans:
                peaks[row], words[row] = reading.peaks.max(0), reading.peaks.argmax(0)
            spans.append(reading.spans)
            bar.update()

    def context(row: int, column: int) -> dict[str, Any]:
        (style, text), (start, end) = sentences[row], spans[row][words[row, column]]
        return {
            "style": style,
            "before": "…" * (start > _AROUND) + text[:start][-_AROUND:],
            "word": text[start:end],
            "after": text[end:][:_AROUND] + "…" * (len(text) - end > _AROUND),
            "activation": round(float(peaks[row, column]), 2),
        }

    best = np.argsort(-peaks, 0, kind="stable")[:_CONTEXTS].T
    return {
        (layer, index): [context(row, column) for row in best[column] if peaks[row, column] > 0]
        for column, (layer, index) in enumerate(np.argwhere(neurons).tolist())
    }


@torch.inference_mode()
def _promoted(
    model: LanguageModel, neurons: Neurons, statistics: Statistics
) -> dict[tuple[int, int], list[str]]:
    """The tokens whose logits a neuron's output weights raise most, with no layer in between."""
    places = [(layer, index) for layer, index in np.argwhere(neurons).tolist()]
    directions = []
    for layer, (output, device) in enumerate(zip(model.ffn_outputs, model.devices, strict=True)):
        # Through the layer itself, since its weights may be packed, transposed or adapted.
        chosen = np.flatnonzero(neurons[layer])
        inputs = np.zeros((1 + len(chosen), neurons.shape[1]), np.float32)
        # A gated neuron is multiplied by a second value, which may be below 0.
        signs = np.where(statistics.ffn[0, layer, chosen] < 0, -1, 1)
        inputs[1 + np.arange(len(chosen)), chosen] = signs
        found = output(torch.tensor(inputs, dtype=model.dtype, device=device))
        directions.append((found[1:] - found[:1]).to(model.head.weight.device))
    tokens = []
    for part in torch.cat(directions).split(_TOGETHER) if places else ():
        logits = model.head(model.normed(torch.cat([torch.zeros_like(part[:1]), part])))
        gains = (logits[1:] - logits[:1])[:, : len(model.tokenizer)]
        tokens += gains.topk(_TOKENS).indices.tolist()
    texts = ([model.tokenizer.decode([token]) for token in own] for own in tokens)
    return dict(zip(places, texts, strict=True))
