"""What `learn` is about to download, and how long it will take."""

from collections.abc import Sequence

import torch

from stylesteer.models import kernels
from stylesteer.models.precision import default_device, fastest_float, resolve_dtype
from stylesteer.models.sizes import billions, is_here
from stylesteer.packs.examples import Examples
from stylesteer.packs.settings import LearnSettings
from stylesteer.rewriting.teaching import EPOCHS, MOST_TOKENS

# Tokens a second that a core of an AMD EPYC reads with a billion parameters.
_TOKENS_A_SECOND = {"int8": 110, "bfloat16": 60}
_IN_FLOAT32, _GPU_CORES = 25, 100
_CHARACTERS_A_TOKEN = 4
_FRAME_TOKENS = 10
_GRADIENT_TOKENS = 4000  # that `attribution` reads of a style, forward and back
_CANDIDATES = 2.5  # for a sentence, when pairs are written
_START_SECONDS, _SECONDS_A_SENTENCE = 15, 0.02  # of the smaller models


def forecast(
    model: str | None, size: float, styles: list[Examples], settings: LearnSettings, train: bool
) -> str:
    """`model` is None if it is loaded. `size` is in billions of parameters."""
    wanted = [f"{model} ({2 * billions(model):.1f} GB)"] if model and not is_here(model) else []
    scorers = settings.similarity, settings.perplexity, settings.fluency
    helpers = settings.selector, settings.checker, *scorers
    if small := [name for name in dict.fromkeys(helpers) if name and not is_here(name)]:
        wanted += [f"the small model{'s' * (len(small) > 1)} {', '.join(small)}"]
    minutes = max(1, round(_seconds(size, styles, settings, train) / 60))
    learning = f"Learning takes about {minutes} minute{'s' * (minutes > 1)}"
    if not wanted:
        return f"{learning}."
    return f"This will download {' and '.join(wanted)}. {learning} after that."


def _seconds(size: float, styles: list[Examples], settings: LearnSettings, train: bool) -> float:
    def tokens(texts: Sequence[str]) -> float:
        return sum(map(len, texts)) / _CHARACTERS_A_TOKEN

    def rewriting(texts: Sequence[str]) -> float:
        return 2 * tokens(texts) + _FRAME_TOKENS * len(texts)

    dtype = resolve_dtype(settings.dtype or "fastest")
    read, trained = sum(tokens(each.steering[: settings.statistics]) for each in styles), 0.0
    if len(styles) == 1:  # The model writes the other.
        read += read + 2 * rewriting(styles[0].steering[: settings.statistics])
        styles = 2 * styles
    for each in styles if train else ():
        once = rewriting(each.steering[: settings.adapter])
        read += _CANDIDATES * once
        # The backward pass, through half of the blocks, costs about as much as the forward one.
        trained += 2 * min(MOST_TOKENS, EPOCHS * once)
    for each in len(settings.fit) * 2 * (len(styles) - 1) * styles:  # in each of its directions
        trained += 2 * min(_GRADIENT_TOKENS, rewriting(each.steering[: settings.statistics]))
    cores = torch.get_num_threads() if default_device() == "cpu" else _GPU_CORES
    if dtype == "int8" and not any("vnni" in name for name in kernels.supported()):
        dtype = "float32"  # Without those instructions, int8 reads no faster.
    rates = (_TOKENS_A_SECOND.get(e, _IN_FLOAT32) for e in (dtype, fastest_float()))
    work = sum(count / rate for count, rate in zip((read, trained), rates, strict=True))
    sentences = sum(len(each.steering) + len(each.judging) for each in styles)
    return _START_SECONDS + (size * work + 2 * _SECONDS_A_SENTENCE * sentences) / cores
