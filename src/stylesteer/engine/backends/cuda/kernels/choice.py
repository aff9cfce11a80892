"""Choose tokens from logits, with no float32 copy of them and no wait for the host.

A row whose logits are not finite gets -1. Of equal scores, the first token wins, as in torch.
"""

import math
from dataclasses import dataclass
from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from stylesteer.engine.backends.cuda.kernels.table import (
    BODY_END,
    FIELDS,
    POSITION,
    SEED,
    places_of,
)

_BLOCK = 4096
_INFINITY = tl.constexpr(math.inf)


@triton.jit
def _mark(table, texts, penalised, marks, VOCABULARY: tl.constexpr, BLOCK: tl.constexpr):
    row = tl.program_id(0).to(tl.int64)
    last = tl.load(table + row * FIELDS + POSITION).to(tl.int32)
    for start in range(0, last + 1, BLOCK):
        position = start + tl.arange(0, BLOCK)
        token = tl.load(texts + places_of(table + row * FIELDS, position), position <= last, 0)
        inside = (position <= last) & (token < VOCABULARY)
        tl.store(marks + row * VOCABULARY + token, tl.load(penalised + token, inside, 0), inside)


def marks_of(table: Tensor, texts: Tensor, penalised: Tensor) -> Tensor:
    """[rows, vocabulary]: 1 for each token of a row's text that is `penalised`."""
    marks = penalised.new_zeros(len(table), len(penalised))
    _mark[(len(table),)](table, texts, penalised, marks, len(penalised), 128)
    return marks


@triton.jit
def _read(logits, row, column, divisor, VOCABULARY: tl.constexpr):
    x = tl.load(logits + row * VOCABULARY + column, column < VOCABULARY, 0.0)
    return x.to(tl.float32) / divisor


@triton.jit
def _penalise(x, marks, row, column, penalty, VOCABULARY: tl.constexpr):
    if marks is not None:
        marked = tl.load(marks + row * VOCABULARY + column, column < VOCABULARY, 0) != 0
        x = tl.where(marked, tl.where(x < 0, x * penalty, x / penalty), x)
    return tl.where(column < VOCABULARY, x, -_INFINITY)


@triton.jit
def _normalise(logits, tops, sums, divisor, VOCABULARY: tl.constexpr, BLOCK: tl.constexpr):
    """The largest logit, and the log of the sum of exponentials: NaN unless all are finite."""
    row = tl.program_id(0).to(tl.int64)
    top, total = tl.full([BLOCK], -1e30, tl.float32), tl.full([BLOCK], 0, tl.float32)
    for start in range(0, VOCABULARY, BLOCK):
        column = start + tl.arange(0, BLOCK)
        read = _read(logits, row, column, divisor, VOCABULARY)
        x = tl.where(column < VOCABULARY, read, -_INFINITY)
        # Of the two terms, the one with the higher exponent is 1.
        lesser = tl.exp(-tl.abs(x - top))
        total = tl.where(x > top, total * lesser + 1, total + lesser) + 0 * read
        top = tl.maximum(top, x)
    highest = tl.max(top)
    tl.store(tops + row, highest)
    tl.store(sums + row, highest + tl.log(tl.sum(total * tl.exp(top - highest))))


@triton.jit
def _diverge(
    logits, sums, out, divisor, LAYERS: tl.constexpr, TRUE_JSD: tl.constexpr,
    VOCABULARY: tl.constexpr, BLOCK: tl.constexpr,
):  # fmt: skip
    """`layer_contrast.divergence`, but for a constant factor."""
    final = (tl.program_id(0) // LAYERS).to(tl.int64) * (1 + LAYERS)
    early = final + 1 + tl.program_id(0) % LAYERS
    total = tl.full([BLOCK], 0, tl.float32)
    for start in range(0, VOCABULARY, BLOCK):
        column = start + tl.arange(0, BLOCK)
        log_p = _read(logits, final, column, divisor, VOCABULARY) - tl.load(sums + final)
        log_q = _read(logits, early, column, divisor, VOCABULARY) - tl.load(sums + early)
        p, q = tl.exp(tl.maximum(log_p, -80.0)), tl.exp(tl.maximum(log_q, -80.0))
        log_middle = tl.log((p + q) / 2)
        if TRUE_JSD:
            term = p * (log_p - log_middle) + q * (log_q - log_middle)
        else:
            term = (p + q) * (log_middle - (log_p + log_q) / 2)
        total += tl.where(column < VOCABULARY, term, 0.0)
    tl.store(out + tl.program_id(0), tl.sum(total))


@triton.jit
def _best(
    logits, tops, sums, apart, marks, out, divisor, penalty, log_alpha, LAYERS: tl.constexpr,
    VOCABULARY: tl.constexpr, BLOCK: tl.constexpr,
):  # fmt: skip
    row = tl.program_id(0).to(tl.int64)
    final = row * (1 + LAYERS)
    flaws = tl.full([BLOCK], 0, tl.float32)  # NaN, once a number is not finite
    if LAYERS > 0:
        early, furthest = final + 1, tl.load(apart + row * LAYERS)
        for layer in range(LAYERS):
            distance = tl.load(apart + row * LAYERS + layer)
            flaws += 0 * tl.load(sums + final + 1 + layer)
            early = tl.where(distance > furthest, final + 1 + layer, early)
            furthest = tl.maximum(distance, furthest)
    best, where = tl.full([BLOCK], -_INFINITY, tl.float32), tl.full([BLOCK], 0, tl.int32)
    for start in range(0, VOCABULARY, BLOCK):
        column = start + tl.arange(0, BLOCK)
        x = _read(logits, final, column, divisor, VOCABULARY)
        flaws += 0 * x
        if LAYERS > 0:
            log_q = _read(logits, early, column, divisor, VOCABULARY) - tl.load(sums + early)
            plausible = x >= tl.load(tops + final) + log_alpha
            x = tl.where(plausible, x - tl.load(sums + final) - log_q, -_INFINITY)
        x = _penalise(x, marks, row, column, penalty, VOCABULARY)
        where, best = tl.where(x > best, column, where), tl.maximum(x, best)
    token = tl.min(tl.where(best == tl.max(best), where, VOCABULARY - 1))
    tl.store(out + row, tl.where(tl.sum(flaws) == 0, token, -1))


@triton.jit
def _mix(value):
    """`nucleus._mix`."""
    value += 0x9E3779B97F4A7C15
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB
    return value ^ (value >> 31)


@triton.jit
def _draw(
    logits, table, marks, out, divisor, penalty, temperature, share, VOCABULARY: tl.constexpr,
    BLOCK: tl.constexpr,
):  # fmt: skip
    """The race of `Nucleus`, with no sorting. If the tokens ahead of the winner in probability
    fill the nucleus, it lies outside, and the race is run again among those alone."""
    row = tl.program_id(0).to(tl.int64)
    entry = table + row * FIELDS
    step = tl.load(entry + POSITION) - tl.load(entry + BODY_END)
    key = _mix(_mix(tl.load(entry + SEED).to(tl.uint64)) + step.to(tl.uint64))
    tops, flaws = tl.full([BLOCK], -_INFINITY, tl.float32), tl.full([BLOCK], 0, tl.float32)
    for start in range(0, VOCABULARY, BLOCK):
        column = start + tl.arange(0, BLOCK)
        x = _read(logits, row, column, divisor, VOCABULARY)
        flaws += 0 * x
        tops = tl.maximum(tops, _penalise(x, marks, row, column, penalty, VOCABULARY))
    top, going = tl.max(tops), tl.sum(flaws) == 0
    token, score = tl.full([], -1, tl.int32), tl.full([], -_INFINITY, tl.float32)
    while going:
        whole, mass = tl.full([BLOCK], 0, tl.float32), tl.full([BLOCK], 0, tl.float32)
        best, where = tl.full([BLOCK], -_INFINITY, tl.float32), tl.full([BLOCK], 0, tl.int32)
        scores = best
        for start in range(0, VOCABULARY, BLOCK):
            column = start + tl.arange(0, BLOCK)
            x = _read(logits, row, column, divisor, VOCABULARY)
            x = _penalise(x, marks, row, column, penalty, VOCABULARY)
            ahead = (x > score) | ((x == score) & (column < token))
            log_weight = (x - top) / temperature
            whole += tl.exp(log_weight)
            mass += tl.where(ahead, tl.exp(log_weight), 0.0)
            bits = (_mix(key + column.to(tl.uint64)) & 0x7FFFFF).to(tl.int32)
            speed = log_weight - tl.log(-tl.log((bits.to(tl.float32) + 0.5) * (1 / 0x800000)))
            leads = ahead & (speed > best)
            best, where = tl.where(leads, speed, best), tl.where(leads, column, where)
            scores = tl.where(leads, x, scores)
        filled = tl.sum(mass)
        # The first race is among all the tokens. Each later one has fewer, so this ends.
        going = (token < 0) | ((filled >= share * tl.sum(whole)) & (filled > 0))
        first = best == tl.max(best)
        winner = tl.min(tl.where(first, where, VOCABULARY - 1))
        token = tl.where(going, winner, token)
        score = tl.max(tl.where(first & (where == winner), scores, -_INFINITY))
    tl.store(out + row, token)


@dataclass(frozen=True)
class Scores:
    logits: Tensor  # [rows, 1 + layers to contrast with, vocabulary], before the divisor
    divisor: float
    marks: Tensor | None
    penalty: float

    def best(self, alpha: float = 1, true_jsd: bool = False) -> Tensor:
        """The most probable token, or with layers the one that `LayerContrast` chooses."""
        (rows, depth, _), tops, sums, apart = self.logits.shape, None, None, None
        if layers := depth - 1:
            sizes = rows * depth, rows * depth, rows * layers
            tops, sums, apart = (self.logits.new_empty(e, dtype=torch.float32) for e in sizes)
            _normalise[(rows * depth,)](self.logits, tops, sums, self.divisor, **self._sizes)
            _diverge[(rows * layers,)](
                self.logits, sums, apart, self.divisor, layers, true_jsd, **self._sizes
            )
        out = self.logits.new_empty(rows, dtype=torch.int64)
        _best[(rows,)](
            self.logits, tops, sums, apart, self.marks, out, self.divisor, self.penalty,
            math.log(alpha), layers, **self._sizes,
        )  # fmt: skip
        return out

    def drawn(self, table: Tensor, temperature: float, share: float) -> Tensor:
        out = self.logits.new_empty(len(table), dtype=torch.int64)
        _draw[(len(table),)](
            self.logits, table, self.marks, out, self.divisor, self.penalty, float(temperature),
            float(share), **self._sizes,
        )  # fmt: skip
        return out

    @property
    def _sizes(self) -> dict[str, Any]:
        vocabulary = self.logits.shape[-1]
        block = min(_BLOCK, triton.next_power_of_2(vocabulary))
        return {"VOCABULARY": vocabulary, "BLOCK": block, "num_warps": 16}
