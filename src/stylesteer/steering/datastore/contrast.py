"""Steer by the difference between two datastores.

Most of what one store adds to a model is its domain, which two styles of a corpus share.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from stylesteer.base.storage import digest
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.settings import ContrastSettings, RetrievalSettings
from stylesteer.steering.datastore.store import Datastore

# A ratio of two estimates is noisier than either, so it averages over more neighbours.
_TIMES_THE_TUNED_T = 6
# A token that one store's neighbours lack would otherwise get any ratio at all.
_LARGEST_LOG_RATIO = 3
# Steering makes some choices that the model would not, so it takes fewer chances on the others.
_SHARPNESS = 2
_ADDED_COUNT = 2
_RECENT_TOKENS = 32
_LAST_RESORT = 1e3  # chosen only if the cutoff leaves nothing else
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
        recent = [[*tokens[-_RECENT_TOKENS:]] for tokens in texts]
        ratios = self._frequency_ratios.to(logits.device)
        ratios = pad(ratios, (0, logits.shape[1] - len(ratios)))
        # Text that has the style needs no more of it: a second negation undoes the first.
        spent = torch.stack([ratios[tokens].sum() for tokens in recent])
        overall = ratios.minimum((settings.budget - spent[:, None]).clamp_min_(0))
        bonus = nearby.mul_(settings.strength).add_(overall, alpha=settings.frequency)
        for row, tokens in enumerate(recent):
            # A word of the style would earn its bonus again at every step, and loop.
            bonus[row, tokens] = bonus[row, tokens].clamp_max(0)
            # So would a sharpened model by itself.
            bonus[
                row, [then for now, then in pairwise(tokens) if now == tokens[-1]]
            ] = -_LAST_RESORT
        # By the model alone. A store's neighbours offer its common words whether they fit or not.
        unlikely = (logits - logits.amax(1, keepdim=True)).exp_() < settings.cutoff
        return bonus.masked_fill_(unlikely, -_RULED_OUT).add_(ours, alpha=_SHARPNESS)

    @cached_property
    def _frequency_ratios(self) -> Tensor:
        """By token: the log of how much more common it is in the target store."""
        values = self.target.store.values, self.other.store.values
        size = 1 + max(int(each.max()) for each in values)
        counts = np.stack([np.bincount(each, minlength=size) for each in values])
        # As if both had their mean size, so that a token which neither has gets no bonus.
        counts = counts * counts.sum(1).mean() / counts.sum(1, keepdims=True) + _ADDED_COUNT
        return torch.from_numpy(np.log(counts[0] / counts[1])).float()
