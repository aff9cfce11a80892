"""Stream sentences through a model and gather its activation statistics."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial

import torch
from torch import Tensor, nn

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.progress import progress
from stylesteer.engine.batch import Batch
from stylesteer.engine.loop import check_fits
from stylesteer.engine.request import Request
from stylesteer.engine.sizing import pass_tokens
from stylesteer.models.language_model import LanguageModel
from stylesteer.steering.artefact import Arrays

# PNMA compares this many sentences of each style. Only their means are held in memory.
PNMA_SENTENCES = 500
_SORTED_TOGETHER = 1000


def collect(model: LanguageModel, *styles: Sequence[str]) -> list[Arrays]:
    """The fields of each style's `Statistics`. Parallel sentences must be at the same places."""
    kept = min(PNMA_SENTENCES, *map(len, styles))
    totals = [_Totals(model, kept) for _ in styles]
    with progress(sum(map(len, styles)), "Statistics", "sentences") as bar:
        for total, texts in zip(totals, styles, strict=True):
            for chunk in _chunks(model, texts):
                total.read(chunk)
                bar.update(len(chunk))
    layers = zip(*(each.sentence_means for each in totals), strict=True)
    precisions = torch.stack([_against_the_rest(list(means)).cpu() for means in layers], 1)
    return [total.statistics(each) for total, each in zip(totals, precisions, strict=True)]


def _against_the_rest(means: list[Tensor]) -> Tensor:
    """[styles, neurons]. With two styles, one sort serves both."""
    if len(means) == 2:
        return average_precision(*means)
    rests = (torch.cat(means[:place] + means[place + 1 :]) for place in range(len(means)))
    return torch.stack([average_precision(*pair)[0] for pair in zip(means, rests, strict=True)])


def average_precision(first: Tensor, second: Tensor) -> Tensor:
    """[2, neurons]: how well high values pick out `first`'s sentences, and `second`'s."""
    values, order = torch.cat([first, second]).T.contiguous().sort(descending=True)
    count = values.shape[1]
    # Tied values share a threshold, so each takes the precision at the end of its run.
    ends = torch.arange(count, device=values.device).expand_as(order).clone()
    ends[:, :-1].masked_fill_(values[:, :-1] == values[:, 1:], count)
    ends = ends.flip(1).cummin(1).values.flip(1)
    hits = (order < len(first)).float()
    precision = hits.cumsum(1).gather(1, ends).div_(ends + 1)
    of_first = (precision * hits).sum(1) / len(first)
    of_second = ((1 - precision) * (1 - hits)).sum(1) / len(second)
    return torch.stack([of_first, of_second])


def _chunks(model: LanguageModel, texts: Sequence[str]) -> Iterator[list[tuple[int, Request]]]:
    """Numbered sentences of similar length, enough for one forward pass at a time."""
    for start in range(0, len(texts), _SORTED_TOGETHER):
        part = list(texts[start : start + _SORTED_TOGETHER])
        encoded = model.tokenizer(part, split_special_tokens=True)["input_ids"]
        chunk: list[tuple[int, Request]] = []
        tokens = 0
        for number, ids in sorted(enumerate(encoded, start), key=lambda item: len(item[1])):
            chunk.append((number, Request(tuple(ids))))
            check_fits(model, chunk[-1][1])
            tokens += len(ids)
            if tokens >= pass_tokens(model):
                yield chunk
                chunk, tokens = [], 0
        if chunk:
            yield chunk


class _Totals:
    """Running sums for one style, layer by layer, each on its layer's device."""

    def __init__(self, model: LanguageModel, kept: int) -> None:
        self.model, self.kept, self.tokens = model, kept, 0
        width = model.shape.ffn_width
        self.sentence_means = [torch.zeros(kept, width, device=each) for each in model.devices]
        # MPS has no float64.
        devices = ["cpu" if each.type == "mps" else each for each in model.devices]
        self.sums = [torch.zeros(2, width, dtype=torch.float64, device=each) for each in devices]
        sizes = (model.blocks, model.head.in_features), (model.ffn_outputs, width)
        self.moments = {
            module: torch.zeros(2, size, dtype=torch.float64, device=device)
            for modules, size in sizes
            for module, device in zip(modules, devices, strict=True)
        }

    @torch.inference_mode()
    def read(self, chunk: Iterable[tuple[int, Request]]) -> None:
        numbers, requests = zip(*chunk, strict=True)
        lengths = torch.tensor([len(request.prompt) for request in requests])
        # A text's first position has huge activations, with or without a BOS token. Counting them
        # would make the neurons that the model needs most a mark of the shorter style.
        counted = torch.ones(int(lengths.sum())).index_fill_(0, lengths.cumsum(0) - lengths, 0)
        self.tokens += int(counted.sum())
        # [sentences, tokens], so that one product gives every sentence's sum
        member = torch.eye(len(requests)).repeat_interleave(lengths, 1) * counted
        kept = [place for place, number in enumerate(numbers) if number < self.kept]
        averages = member[kept] / member[kept].sum(1, keepdim=True).clamp_min(1)
        weights = torch.cat([counted[None], averages]).to(self.model.device)
        rows = torch.tensor([numbers[place] for place in kept], dtype=torch.long)

        def add(layer: int, module: nn.Module, inputs: object, output: Tensor) -> None:
            values, on_device = output[0].float(), weights.to(output.device)
            sums = on_device @ values
            active = on_device[0] @ values.sign().clamp_min_(0)
            self.sums[layer] += torch.stack([sums[0], active]).to(self.sums[layer].device)
            self.sentence_means[layer][rows] = sums[1:]

        def add_moments(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            values, on_device = inputs[0][0].float(), weights[0].to(inputs[0].device)
            moments = torch.stack([on_device @ values, on_device @ values.square()])
            self.moments[module] += moments.to(self.moments[module].device)

        with ExitStack() as hooks:
            for module in self.moments:
                hooks.enter_context(module.register_forward_pre_hook(add_moments))
            for layer, activation in enumerate(self.model.activations):
                hooks.enter_context(activation.register_forward_hook(partial(add, layer)))
            Batch(self.model, len(requests), int(lengths.max())).add(requests)

    def statistics(self, precision: Tensor) -> Arrays:
        mean, frequency = torch.stack([each.cpu() for each in self.sums], 1) / max(1, self.tokens)
        if not mean.isfinite().all():
            raise UserError(f"{self.model.name} gave NaN or infinite activations.")
        return {
            "mean": mean.float().numpy(),
            "frequency": frequency.float().numpy(),
            "precision": precision.numpy(),
            "stream": self._moments(self.model.blocks),
            "ffn": self._moments(self.model.ffn_outputs),
        }

    def _moments(self, modules: Sequence[nn.Module]) -> Floats:
        sums = torch.stack([self.moments[module].cpu() for module in modules], 1)
        mean, square = sums / max(1, self.tokens)
        return torch.stack([mean, (square - mean.square()).clamp_min(0)]).float().numpy()
