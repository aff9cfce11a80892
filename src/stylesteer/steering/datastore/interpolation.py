"""p = lambda p_kNN + (1 - lambda) p_LM (Khandelwal et al. 2020), and its two settings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import torch
from torch import Tensor

from stylesteer.base.storage import digest
from stylesteer.models.language_model import LanguageModel
from stylesteer.steering.datastore.search import Neighbours
from stylesteer.steering.datastore.settings import RetrievalSettings
from stylesteer.steering.datastore.states import TokenStates, target_log_probabilities
from stylesteer.steering.datastore.store import Datastore

WEIGHTS = tuple(step / 20 for step in range(20))
# The paper's T is 1, but distances grow with the norm of a model's keys.
TEMPERATURES = (0.1, 0.3, 1.0, 3.0, 5.0, 10.0, 20.0, 30.0, 50.0, 100.0, 300.0, 1000.0)


@dataclass(frozen=True)
class Retrieval:
    """A datastore, and how it is mixed in."""

    store: Datastore = field(compare=False)
    weight: float
    temperature: float
    neighbours: int
    contents: str  # a digest of the store

    @classmethod
    def of(cls, store: Datastore, settings: RetrievalSettings) -> "Retrieval":
        chosen = store.header["retrieval"] | settings.model_dump(exclude_none=True)
        return cls(store, chosen["lambda"], chosen["T"], chosen["neighbours"], store.digest)

    @cached_property
    def digest(self) -> str:
        return digest([self.contents, self.weight, self.temperature, self.neighbours])

    def mix(self, logits: Tensor, keys: Tensor, texts: Sequence[Sequence[int]] = ()) -> Tensor:
        """Logits of the mixture, [rows, vocabulary], with the normaliser of the model's own."""
        if not self.weight:
            return logits
        found = self.store.search(keys.float(), self.neighbours)
        tokens = self.store.tokens(found).to(logits.device)
        shares = weights(found, self.temperature).to(logits.device)
        retrieved = torch.zeros_like(logits).scatter_add_(1, tokens, shares)
        # A row with no neighbour keeps the model's own distribution.
        weight = self.weight * retrieved.sum(1, keepdim=True).round()
        mixture = torch.lerp(logits.softmax(-1), retrieved, weight)
        return mixture.clamp_min_(1e-37).log_() + logits.logsumexp(-1, keepdim=True)


def weights(found: Neighbours, temperature: float) -> Tensor:
    return (found.distances / -temperature).softmax(-1).nan_to_num_(0)


def target_shares(
    found: Neighbours, hits: Tensor, temperatures: Sequence[float], first: Tensor
) -> Tensor:
    """p_kNN of the true token, [tokens, temperatures]; NaN where the model alone predicts."""
    shares = torch.stack([(weights(found, each) * hits).sum(1) for each in temperatures], 1)
    alone = found.distances.isinf().all(1) | first
    return shares.masked_fill_(alone[:, None], torch.nan)


def losses(log_lm: Tensor, shares: Tensor, weight: float) -> Tensor:
    """-ln p of each token. `log_lm` is [tokens], and `shares` and the result [tokens, ...]."""
    plain = log_lm.double()[:, None].exp()
    return -torch.lerp(plain, torch.where(shares.isnan(), plain, shares.double()), weight).log()


@dataclass(frozen=True)
class Tuned:
    weight: float
    temperature: float
    perplexity: float
    plain_perplexity: float


def best_settings(log_lm: Tensor, shares: Tensor) -> Tuned:
    """`shares` is [tokens, TEMPERATURES]. Ties go to the smaller lambda."""
    grid = torch.stack([losses(log_lm, shares, weight).mean(0) for weight in WEIGHTS])
    row = int(grid.amin(1).argmin())
    # At lambda 0 every T is alike, yet a caller may still raise lambda.
    column = int(grid[max(row, 1)].argmin())
    perplexities = grid.exp()
    best, plain = float(perplexities[row, column]), float(perplexities[0, 0])
    return Tuned(WEIGHTS[row], TEMPERATURES[column], best, plain)


def tune(
    model: LanguageModel, store: Datastore, passes: Iterable[TokenStates], inside: bool = False
) -> Tuned | None:
    """Choose the store's lambda and T by perplexity on `passes`, and save them in it.

    With `inside`, the passes are over the store's own first documents, and each is kept from
    retrieving itself. If they then find nothing, the settings stay and the result is None.
    """
    passes = list(passes)
    # The keys of each document lie together, and a long one may span several passes.
    sizes = torch.cat([each.documents[~each.first] for each in passes]).bincount()
    ends = sizes.cumsum(0)
    log_lm, shares = [], []
    for states in passes:
        found = store.search(states.keys, store.header["retrieval"]["neighbours"])
        if inside:
            end, size = ends[states.documents, None], sizes[states.documents, None]
            own = (found.ids < end) & (found.ids >= end - size)
            found = Neighbours(found.ids, found.distances.masked_fill(own, torch.inf))
        hits = store.tokens(found) == states.targets[:, None]
        shares.append(target_shares(found, hits, TEMPERATURES, states.first))
        log_lm.append(target_log_probabilities(model, states))
    if torch.cat(shares).isnan().all():
        return None
    tuned = best_settings(torch.cat(log_lm), torch.cat(shares))
    store.remember(tuned.weight, tuned.temperature)
    return tuned
