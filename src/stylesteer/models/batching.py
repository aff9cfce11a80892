"""Run a scorer over texts in batches of similar length."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError

Text = TypeVar("Text", str, tuple[str, str])
# In characters. On a CPU, more padding than this costs more than another batch does.
_MOST_PADDING = 130


@torch.inference_mode()
def in_batches(
    score: Callable[[list[Text]], Tensor], texts: Sequence[Text], dtype: type = np.float64
) -> Floats:
    """`score` maps texts to a number or a vector each. Repeated texts are scored once."""
    found: dict[Text, Floats] = {}
    for batch in _batches(texts):
        found.update(zip(batch, score(batch).float().cpu().numpy(), strict=True))
    return np.array([found[text] for text in texts], dtype)


def _batches(texts: Sequence[Text]) -> Iterator[list[Text]]:
    size, most = (256, np.inf) if torch.cuda.is_available() else (32, _MOST_PADDING)
    batch: list[Text] = []
    for length, text in sorted((len(str(text)), text) for text in set(texts)):
        if len(batch) == size or sum(length - len(str(each)) for each in batch) > most:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def checked(scores: Floats, model: str) -> Floats:
    """NaN comes from a damaged scorer, so it is an error and not a low score."""
    if np.isnan(scores).any():
        raise UserError(f"{model} gave NaN scores. Its weights may be damaged.")
    return scores
