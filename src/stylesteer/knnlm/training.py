"""Train a style network until validation stops improving, on any number of devices."""

import logging
import math
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from stylesteer.base.errors import UserError
from stylesteer.base.progress import progress
from stylesteer.base.storage import read_arrays, seed_for, write_arrays
from stylesteer.knnlm.networks import StyleNetwork
from stylesteer.knnlm.settings import Training
from stylesteer.models.precision import fastest_float
from stylesteer.steering.datastore.states import Window

log = logging.getLogger(__name__)

# The style input of a pretrained model starts at zero, and has far to grow.
_STYLE_SPEED_UP = 10
_LARGEST_NORM = {"nag": 0.1, "adam": 1}  # of a gradient


@dataclass
class State:
    epoch: int = 0
    step: int = 0  # within the epoch
    losses: list[float] = field(default_factory=list)  # on validation: at the start, then by epoch

    @property
    def stale_epochs(self) -> int:
        return len(self.losses) - 1 - int(np.argmin(self.losses))


def accelerator() -> Accelerator:
    on_gpu = torch.cuda.is_available()
    half = "bf16" if on_gpu and torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return Accelerator(mixed_precision=half if on_gpu else "no", cpu=not on_gpu)


class Trainer:
    def __init__(
        self,
        network: StyleNetwork,
        settings: Training,
        seed: int,
        checkpoint: Path,
        seconds_between_checkpoints: float = 300,
        dtype: str = "float32",
    ) -> None:
        """A run that was killed goes on from `checkpoint`, and ends as it would have."""
        self._settings, self._seed = settings, seed
        self._checkpoint, self._interval = checkpoint, seconds_between_checkpoints
        self._devices = accelerator()
        self._in_bfloat16 = dtype == "fastest" and fastest_float() == "bfloat16"
        self._network = network.to(self._devices.device)
        self._weights = network.trained()
        self._parallel, self._optimizer = self._devices.prepare(network, self._new_optimizer())
        self._rates = [group["lr"] for group in self._optimizer.param_groups]
        self._state, self._best = State(), self._copy()

    def fit(self, train: Sequence[Window], validation: Sequence[Window]) -> list[float]:
        """Leave the best weights in the network, and return the validation losses."""
        if self._checkpoint.exists():
            self._restore()
        else:
            self._state.losses.append(self._validate(validation))
        state, settings, self._saved_at = self._state, self._settings, time.monotonic()
        while state.epoch < settings.epochs and state.stale_epochs < settings.patience:
            self._run_epoch(train)
            state.losses.append(self._validate(validation))
            state.epoch, state.step = state.epoch + 1, 0
            log.info("Epoch %d: validation loss %.4f.", state.epoch, state.losses[-1])
            if not state.stale_epochs:
                self._best = self._copy()
        self._network.load_state_dict(self._best, strict=False)
        self._devices.unwrap_model(self._parallel, keep_fp32_wrapper=False).eval()
        return state.losses

    def _run_epoch(self, train: Sequence[Window]) -> None:
        state, devices, settings = self._state, self._devices, self._settings
        batches = _batches(train, settings.batch_tokens, seed_for(self._seed, state.epoch))
        each = math.ceil(settings.batches / devices.num_processes)
        steps = math.ceil(len(batches) / (each * devices.num_processes))
        self._parallel.train()
        with progress(steps - state.step, f"Epoch {state.epoch + 1}", "steps") as bar:
            while state.step < steps:
                turns = range(state.step * each, (state.step + 1) * each)
                for turn in turns:
                    place = turn * devices.num_processes + devices.process_index
                    # Dropout follows from the place, so that resuming needs no generator's state.
                    torch.manual_seed(seed_for(self._seed, state.epoch, place))
                    tokens, styles = self._tensors(batches[place % len(batches)])
                    # The devices exchange gradients once, after a step's last batch.
                    with nullcontext() if turn == turns[-1] else devices.no_sync(self._parallel):
                        with torch.autocast("cpu", torch.bfloat16, enabled=self._in_bfloat16):
                            loss = self._parallel(tokens, styles) / (tokens[:, 1:] >= 0).sum()
                        devices.backward(loss / each)
                share = rate_share(settings, state.epoch * steps + state.step)
                for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
                    group["lr"] = rate * share
                devices.clip_grad_norm_(self._weights.values(), _LARGEST_NORM[settings.optimizer])
                self._optimizer.step()
                self._optimizer.zero_grad()
                state.step += 1
                bar.update()
                if devices.is_main_process and time.monotonic() - self._saved_at >= self._interval:
                    self._save()

    @torch.no_grad()
    def _validate(self, validation: Sequence[Window]) -> float:
        devices = self._devices
        batches = _batches(validation, self._settings.batch_tokens, seed=0)
        self._network.eval()
        total = torch.zeros((), device=devices.device)
        for batch in batches[devices.process_index :: devices.num_processes]:
            total += self._network(*self._tensors(batch))
        tokens = sum(len(each.tokens) - 1 for each in validation)
        loss = float(devices.reduce(total, "sum")) / tokens
        if not math.isfinite(loss):
            name = self._network.model.name
            raise UserError(f"Training {name} gave a NaN loss. Lower its learning_rate.")
        return loss

    def _tensors(self, batch: list[Window]) -> tuple[Tensor, Tensor]:
        rows = [torch.from_numpy(each.tokens).long() for each in batch]
        tokens = pad_sequence(rows, batch_first=True, padding_value=-1)
        styles = torch.tensor([float(each.style) for each in batch])
        return tokens.to(self._devices.device), styles.to(self._devices.device)

    def _new_optimizer(self) -> torch.optim.Optimizer:
        rate, style = self._settings.learning_rate, self._network.style
        if self._settings.optimizer == "nag":
            return torch.optim.SGD(self._weights.values(), rate, momentum=0.99, nesterov=True)
        others = [each for name, each in self._weights.items() if name != "style.weight"]
        groups: list[dict[str, Any]] = [{"params": others}]
        groups += [{"params": [style.weight], "lr": rate * _STYLE_SPEED_UP}] if style else []
        return torch.optim.Adam(groups, rate)

    def _copy(self) -> dict[str, Tensor]:
        return {name: each.detach().to("cpu", copy=True) for name, each in self._weights.items()}

    def _save(self) -> None:
        tensors = {f"now/{name}": each for name, each in self._weights.items()}
        tensors |= {f"best/{name}": each for name, each in self._best.items()}
        for number, slots in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{name}": each for name, each in slots.items()}
        arrays = {name: each.detach().cpu().numpy() for name, each in tensors.items()}
        write_arrays(self._checkpoint, "checkpoint", arrays, {"state": asdict(self._state)})
        self._saved_at = time.monotonic()

    def _restore(self) -> None:
        arrays, header = read_arrays(self._checkpoint, "checkpoint")
        parts: dict[str, dict[str, Tensor]] = {}
        for path, array in arrays.items():
            part, _, name = path.rpartition("/")
            parts.setdefault(part, {})[name] = torch.from_numpy(array)
        self._network.load_state_dict(parts.pop("now"), strict=False)
        self._state, self._best = State(**header["state"]), parts.pop("best")
        slots = {int(part.removeprefix("optimizer/")): each for part, each in parts.items()}
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": slots})
        log.info("Going on from epoch %d, step %d.", self._state.epoch + 1, self._state.step)


def rate_share(settings: Training, step: int) -> float:
    """A linear warm-up, then half a cosine."""
    if step < settings.warmup:
        return (step + 1) / (settings.warmup + 1)
    fallen = min(1, (step - settings.warmup) / settings.decay) if settings.decay else 0
    return (1 + math.cos(math.pi * fallen)) / 2


def _batches(pieces: Sequence[Window], tokens: int, seed: int) -> list[list[Window]]:
    """Pieces of similar length together, in a seeded order."""
    random = np.random.default_rng(seed)
    batches: list[list[Window]] = [[]]
    for index in sorted(random.permutation(len(pieces)), key=lambda i: len(pieces[i].tokens)):
        if batches[-1] and (len(batches[-1]) + 1) * len(pieces[index].tokens) > tokens:
            batches.append([])
        batches[-1].append(pieces[index])
    return [batches[index] for index in random.permutation(len(batches))]
