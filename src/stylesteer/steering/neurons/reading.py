"""How strongly each word of a text excites some neurons."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from stylesteer.base.arrays import Floats, Neurons
from stylesteer.engine.batch import Batch
from stylesteer.engine.loop import check_fits
from stylesteer.engine.request import Request
from stylesteer.models.language_model import LanguageModel

_TOGETHER = 16  # texts in one pass
_WORD = re.compile(r"[^\W\u2e80-\U0010ffff]+(?:['’][^\W\d]+)*|\S")


class Reading(NamedTuple):
    spans: list[tuple[int, int]]  # of the text's words and marks
    # [words, neurons], over a word's tokens
    peaks: Floats
    means: Floats


def read(model: LanguageModel, texts: Sequence[str], neurons: Neurons) -> Iterator[Reading]:
    """The neurons are in the order of `np.argwhere`."""
    for start in range(0, len(texts), _TOGETHER):
        part = [*texts[start : start + _TOGETHER]]
        options = {"add_special_tokens": False, "split_special_tokens": True}
        encoded = model.tokenizer(part, return_offsets_mapping=True, **options)
        # A text's first position has huge activations whatever it holds.
        requests = [Request((model.start_id, *ids)) for ids in encoded["input_ids"]]
        found = _activations(model, requests, neurons).split([len(e.prompt) for e in requests])
        for text, offsets, own in zip(part, encoded["offset_mapping"], found, strict=True):
            yield _by_word(text, np.reshape(offsets, (-1, 2)), own[1:].numpy())


@torch.inference_mode()
def _activations(model: LanguageModel, requests: list[Request], neurons: Neurons) -> Tensor:
    found = []

    def note(layer: int, module: nn.Module, inputs: object, output: Tensor) -> None:
        chosen = torch.from_numpy(np.flatnonzero(neurons[layer])).to(output.device)
        found.append(output[0][:, chosen].float().cpu())

    for request in requests:
        check_fits(model, request)
    with ExitStack() as hooks:
        for layer, activation in enumerate(model.activations):
            hooks.enter_context(activation.register_forward_hook(partial(note, layer)))
        Batch(model, len(requests), max(len(each.prompt) for each in requests)).add(requests)
    return torch.cat(found, 1)


def _by_word(text: str, offsets: Floats, activations: Floats) -> Reading:
    spans, rows = [], []
    for word in _WORD.finditer(text):
        if (own := (offsets[:, 0] < word.end()) & (offsets[:, 1] > word.start())).any():
            spans.append(word.span())
            rows.append([activations[own].max(0), activations[own].mean(0)])
    both = np.reshape(rows, (len(rows), 2, activations.shape[1]))
    return Reading(spans, both[:, 0], both[:, 1])
