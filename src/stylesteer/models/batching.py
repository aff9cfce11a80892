"""Run a scorer over texts in batches of similar length."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError

Text = TypeVar("Text", str, tuple[str, str])


@torch.inference_mode()
def in_batches(score: Callable[[list[Text]], Tensor], texts: Sequence[Text]) -> Floats:
    """`score` maps texts to one number each. Repeated texts are scored once."""
    unique = sorted(set(texts), key=lambda text: (len(str(text)), text))
    size = 256 if torch.cuda.is_available() else 32
    values: list[float] = []
    for start in range(0, len(unique), size):
        values += score(unique[start : start + size]).float().tolist()
    by_text = dict(zip(unique, values, strict=True))
    return np.array([by_text[text] for text in texts], np.float64)


def checked(scores: Floats, model: str) -> Floats:
    """A damaged scorer must not pass for poor outputs."""
    if np.isnan(scores).any():
        raise UserError(f"{model} gave NaN scores. Its weights may be damaged.")
    return scores
