"""Find the nearest keys, and measure their distances exactly."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_KEYS_AT_ONCE = 32_768
_QUERIES_AT_ONCE = 1024


@dataclass(frozen=True)
class Neighbours:
    """[queries, k], nearest first. A missing neighbour has the id -1 and an infinite distance."""

    ids: Tensor
    distances: Tensor  # squared L2


def exact_ids(keys: NDArray[Any] | Tensor, queries: Tensor, k: int) -> Tensor:
    """A block of keys at a time, so that any store can be searched, if slowly."""
    found = []
    for part in queries.split(_QUERIES_AT_ONCE):
        best, ids = part.new_zeros(len(part), 0), part.new_zeros(len(part), 0, dtype=torch.long)
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            held = keys[start : start + _KEYS_AT_ONCE]
            block = (held if isinstance(held, Tensor) else torch.tensor(held)).to(part)
            # The query's own norm does not change the order.
            scores = torch.addmm(block.square().sum(1), part, block.T, alpha=-2)
            nearest, places = scores.topk(min(k, len(block)), largest=False, sorted=False)
            best, ids = torch.cat([best, nearest], 1), torch.cat([ids, places + start], 1)
            best, places = best.topk(min(k, best.shape[1]), largest=False, sorted=False)
            ids = ids.gather(1, places)
        found.append(ids.cpu())
    return torch.cat(found)


def rescored(keys: NDArray[Any], queries: Tensor, ids: Tensor) -> Neighbours:
    """Distances in float32 from the stored keys, whichever search proposed `ids`."""
    # On a CPU, few enough keys to stay in its cache.
    rows = max(1, (1024 if queries.is_cpu else 262_144) // ids.shape[1])
    parts = []
    for part, chosen in zip(queries.split(rows), ids.clamp_min(0).split(rows), strict=True):
        near = torch.from_numpy(np.take(keys, chosen.numpy(), axis=0)).to(part.device).float()
        parts.append(torch.linalg.vector_norm(near.sub_(part[:, None]), dim=-1).square_())
    distances, order = torch.cat(parts).cpu().masked_fill_(ids < 0, math.inf).sort(stable=True)
    return Neighbours(ids.gather(1, order), distances)
