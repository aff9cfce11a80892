"""A masked language model, such as RoBERTa, that says how well each token fits its sentence."""

from collections.abc import Sequence

import torch
import transformers
from torch import Tensor
from torch.nn.functional import softplus

from stylesteer.base.arrays import Floats
from stylesteer.models.batching import checked, in_batches
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load_pretrained
from stylesteer.models.positions import most_tokens
from stylesteer.models.precision import default_device

_SURE = 8  # Log-odds above this leave next to no doubt.
_SENTENCE = 25  # tokens


class MaskedModel:
    """Such a model learnt to repair tokens that were swapped at random. So one pass with nothing
    masked shows which tokens it would repair."""

    def __init__(self, snapshot: Snapshot) -> None:
        kind = transformers.AutoModelForMaskedLM
        network, self._tokenizer = load_pretrained(kind, snapshot, dtype="float32")
        self._name, self._network = snapshot.name, network.to(default_device())

    def doubts(self, texts: Sequence[str]) -> Floats:
        """How much it doubts each text's tokens: 0 or more, whatever the text's length."""
        return checked(in_batches(self._doubts, texts), self._name)

    def _doubts(self, batch: list[str]) -> Tensor:
        inputs = self._tokenizer(
            batch,
            padding=True,
            truncation=True,
            max_length=most_tokens(self._network, 512),
            split_special_tokens=True,
            return_special_tokens_mask=True,
            return_tensors="pt",
        ).to(self._network.device)
        real = inputs.pop("special_tokens_mask") == 0
        logits, tokens = self._network(**inputs).logits, inputs["input_ids"][..., None]
        own = logits.gather(-1, tokens)[..., 0]
        log_odds = own - logits.scatter_(-1, tokens, -torch.inf).logsumexp(-1)
        count = real.sum(1).clamp_min(1)
        # One wrong word spoils a whole sentence, but only a part of a paragraph.
        length = torch.maximum(count.sqrt(), count / _SENTENCE**0.5)
        return (softplus(_SURE - log_odds) * real).sum(1) / length
