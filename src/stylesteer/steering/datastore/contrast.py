"""Steer by the difference between two datastores.

Most of what one store adds to a model is its domain, which two styles of a corpus share.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.storage import digest
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.settings import ContrastSettings, RetrievalSettings
from stylesteer.steering.datastore.store import Datastore

# A ratio of two estimates is noisier than either, so it averages over more neighbours.
_TIMES_THE_TUNED_T = 6
# A token that one store's neighbours lack would otherwise get any ratio at all.
_LARGEST_LOG_RATIO = 3
_ADDED_COUNT = 2
_RECENT_TOKENS = 32
_RULED_OUT = 1e4  # below the others' logits, yet finite


@dataclass(frozen=True)
class StoreContrast:
    target: Retrieval
    other: Retrieval
    settings: ContrastSettings

    @classmethod
    def of(cls, target: Datastore, other: Datastore, settings: ContrastSettings) -> "StoreContrast":
        """Both stores are mixed in alike, so that they differ only in what they hold."""
        tuned = np.mean([each.header["retrieval"]["T"] for each in (target, other)])
        temperature = settings.temperature or _TIMES_THE_TUNED_T * float(tuned)
        mixing = {"lambda": settings.weight, "T": temperature, "neighbours": settings.neighbours}
        ours = Retrieval.of(target, RetrievalSettings.model_validate(mixing))
        return cls(ours, replace(ours, store=other, contents=other.digest), settings)

    @cached_property
    def digest(self) -> str:
        return digest([self.target.digest, self.other.digest, self.settings.model_dump()])

    def mix(self, logits: Tensor, keys: Tensor, texts: Sequence[Sequence[int]]) -> Tensor:
        settings = self.settings
        ours, theirs = (each.mix(logits, keys) for each in (self.target, self.other))
        nearby = (ours - theirs).clamp_(-_LARGEST_LOG_RATIO, _LARGEST_LOG_RATIO)
        overall = self._frequency_ratios.to(logits.device)
        bonus = nearby.mul_(settings.strength)
        bonus[:, : len(overall)] += settings.frequency * overall
        # A word of the style would earn its bonus again at every step, and loop.
        for row, tokens in enumerate(texts):
            recent = [*tokens[-_RECENT_TOKENS:]]
            bonus[row, recent] = bonus[row, recent].clamp_max(0)
        unlikely = (ours - ours.amax(1, keepdim=True)).exp_() < settings.cutoff
        return ours + bonus.masked_fill_(unlikely, -_RULED_OUT)

    @cached_property
    def _frequency_ratios(self) -> Tensor:
        """By token: the log of how much more common it is in the target store."""
        values = self.target.store.values, self.other.store.values
        size = 1 + max(int(each.max()) for each in values)
        counts = np.stack([np.bincount(each, minlength=size) for each in values])
        # As if both had their mean size, so that a token which neither has gets no bonus.
        counts = counts * counts.sum(1).mean() / counts.sum(1, keepdims=True) + _ADDED_COUNT
        return torch.from_numpy(np.log(counts[0] / counts[1])).float()
