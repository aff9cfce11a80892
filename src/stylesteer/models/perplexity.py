"""The perplexity of each sentence under a language model."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from stylesteer.base.arrays import Floats
from stylesteer.models.batching import checked, in_batches
from stylesteer.models.language_model import LanguageModel


def perplexities(model: LanguageModel, texts: Sequence[str]) -> Floats:
    """NaN for an empty text."""
    return in_batches(lambda batch: token_losses(model, batch).nanmean(1).exp(), texts)


@torch.inference_mode()
def token_losses(model: LanguageModel, batch: list[str]) -> Tensor:
    """[texts, tokens], padded with NaN. A start token comes first, so every token is scored."""
    start = model.start_id
    encoded = model.tokenizer(batch, add_special_tokens=False, split_special_tokens=True)
    rows = [torch.tensor([start, *ids][: model.context_length]) for ids in encoded["input_ids"]]
    # Padding is on the right, where causal attention never looks.
    ids = pad_sequence(rows, batch_first=True, padding_value=-1).to(model.device)
    hidden = model.decoder(input_ids=ids.clamp_min(0), use_cache=False).last_hidden_state
    hidden, targets = (each.to(model.head.weight.device) for each in (hidden, ids[:, 1:]))
    real = targets >= 0
    logits = model.cap(model.head(hidden[:, :-1][real]).float())
    losses = logits.new_zeros(real.shape)
    losses[real] = cross_entropy(logits, targets[real], reduction="none")
    checked(losses.cpu().numpy(), model.name)
    return losses.masked_fill(~real, torch.nan)
