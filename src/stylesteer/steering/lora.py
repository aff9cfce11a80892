"""Train a LoRA with peft on prompts and their answers, in a way that survives a kill."""

import math
import random
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_arrays, replacing, write_arrays
from stylesteer.models.language_model import LanguageModel
from stylesteer.steering.artefact import Arrays

RANK = 8
_ALPHA = 16
_LEARNING_RATE = 1e-3
_WARM_UP = 0.1  # of the steps
_BATCH = 8
# A CPU prepares its products anew for each length that it meets.
_LENGTH_STEP = 32
_SECONDS_BETWEEN_CHECKPOINTS = 20
_KIND = "adapter checkpoint"


@dataclass(frozen=True)
class Example:
    start: tuple[int, ...]  # of the prompt, which other examples have too
    rest: tuple[int, ...]
    answer: tuple[int, ...]


def batches(examples: Sequence[Example], epochs: int, seed: int) -> list[list[Example]]:
    """The examples of a batch have the same start."""
    shuffler, found = random.Random(seed), []
    for _ in range(epochs):
        groups = defaultdict(list)
        for example in shuffler.sample(examples, len(examples)):
            groups[example.start].append(example)
        epoch = [g[n : n + _BATCH] for g in groups.values() for n in range(0, len(g), _BATCH)]
        found += shuffler.sample(epoch, len(epoch))
    return found


def train(
    model: LanguageModel,
    steps: Sequence[Sequence[Example]],
    seed: int,
    checkpoint: Path | None = None,
    finished: Callable[[int], object] = lambda count: None,
) -> Arrays:
    """The matrices, with their scaling multiplied in. The model is left as it was found."""
    with _injected(model, seed) as weights, torch.enable_grad():
        optimizer = torch.optim.AdamW(weights.values(), weight_decay=0, fused=True)
        done = _resume(checkpoint, weights, optimizer) if checkpoint and checkpoint.exists() else 0
        finished(done)
        last_saved = time.monotonic()
        for step, batch in enumerate(steps[done:], done + 1):
            rising, falling = step / math.ceil(_WARM_UP * len(steps)), 1 - (step - 1) / len(steps)
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(rising, falling)
            answer_loss(model, batch).backward()
            if not nn.utils.clip_grad_norm_(weights.values(), 1.0).isfinite():
                raise UserError(f"Training {model.name} gave NaN. Try it with dtype float32.")
            optimizer.step()
            optimizer.zero_grad()
            due = time.monotonic() - last_saved >= _SECONDS_BETWEEN_CHECKPOINTS
            if checkpoint and (due or step == len(steps)):
                _save(checkpoint, weights, optimizer, step)
                last_saved = time.monotonic()
            finished(1)
        scales = {name: _ALPHA / RANK if ".lora_B." in name else 1 for name in weights}
        scaled = {name: each.detach() * scales[name] for name, each in weights.items()}
        return {name: each.half().cpu().numpy() for name, each in scaled.items()}


def answer_loss(model: LanguageModel, batch: Sequence[Example]) -> Tensor:
    """The batch is one sequence: the start once, and then each example, which sees only that start
    and itself. So the start is computed once, and there is hardly any padding."""
    tokens = [*batch[0].start]
    positions, owners = [*range(len(tokens))], [0] * len(tokens)
    places: list[int] = []
    for number, example in enumerate(batch, 1):
        own = [*example.rest, *example.answer[:-1]]
        tokens += own
        positions += range(len(example.start), len(example.start) + len(own))
        owners += [number] * len(own)
        places += range(len(tokens) - len(example.answer), len(tokens))
    padding = [0] * (-len(tokens) % _LENGTH_STEP)
    ids, offsets, owner = (
        torch.tensor(each + padding, device=model.device) for each in (tokens, positions, owners)
    )
    visible = ((owner[:, None] == owner) | (owner == 0)).tril()
    hidden = model.decoder(
        input_ids=ids[None],
        position_ids=offsets[None],
        attention_mask=_masks(model, visible, offsets),
        use_cache=False,
    ).last_hidden_state[0, places]
    logits = model.cap(model.head(hidden.to(model.head.weight.device))).float()
    wanted = [token for example in batch for token in example.answer]
    return nn.functional.cross_entropy(logits, torch.tensor(wanted, device=logits.device))


def _masks(model: LanguageModel, visible: Tensor, positions: Tensor) -> Any:
    """One for all layers, or one for each kind where only some have a sliding window."""

    def additive(seen: Tensor) -> Tensor:
        return torch.where(seen, 0, torch.finfo(model.dtype).min).to(model.dtype)[None, None]

    config = model.decoder.config
    window, kinds = (getattr(config, key, None) for key in ("sliding_window", "layer_types"))
    if not window or (kinds and "sliding_attention" not in kinds):
        return additive(visible)
    near = additive(visible & (positions[:, None] - positions < window))
    return {"full_attention": additive(visible), "sliding_attention": near} if kinds else near


def check_trainable(model: LanguageModel) -> None:
    if getattr(model.network, "peft_config", None):
        raise UserError(
            f"{model.name} already has an adapter. Merge it into the model, or use the model alone."
        )


@contextmanager
def _injected(model: LanguageModel, seed: int) -> Iterator[dict[str, nn.Parameter]]:
    """In the upper half of the blocks, so that the backward pass ends there."""
    import peft

    check_trainable(model)
    network, upper = model.network, model.blocks[len(model.blocks) // 2 :]
    layers = {m for block in upper for m in block.modules() if isinstance(m, nn.Linear | Conv1D)}
    names = [name for name, module in network.named_modules() if module in layers]
    config = peft.LoraConfig(r=RANK, lora_alpha=_ALPHA, target_modules=names)
    wanted_gradients = {each: each.requires_grad for each in network.parameters()}
    with torch.random.fork_rng([]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "fan_in_fan_out")  # peft sets it right for GPT-2.
        torch.default_generator.manual_seed(seed)
        wrapper: Any = peft.get_peft_model(network, config)
    try:
        named = network.named_parameters()
        yield {name.replace(".default.", "."): each for name, each in named if each.requires_grad}
    finally:
        wrapper.unload()
        vars(network).pop("peft_config", None)
        for parameter, wanted in wanted_gradients.items():
            parameter.requires_grad = wanted


def _save(path: Path, weights: dict[str, nn.Parameter], optimizer: Any, step: int) -> None:
    arrays = {
        f"{name}/{key}": value.detach().cpu().numpy()
        for name, each in weights.items()
        for key, value in {"value": each, **optimizer.state[each]}.items()
        if key != "step"
    }
    with replacing(path, private=True) as temporary:  # An adapter can remember its text.
        write_arrays(temporary, _KIND, arrays, {"step": step})


def _resume(path: Path, weights: dict[str, nn.Parameter], optimizer: Any) -> int:
    arrays, header = read_arrays(path, _KIND)
    for name, each in weights.items():
        state = {"step": torch.tensor(float(header["step"]), device=each.device)}
        for key in ("value", "exp_avg", "exp_avg_sq"):
            state[key] = torch.tensor(arrays[f"{name}/{key}"], device=each.device)
        each.data, optimizer.state[each] = state.pop("value"), state
    return header["step"]
