"""Outputs that need no model, to show what a score is worth."""

import random
from collections.abc import Sequence

from stylesteer.base.storage import seed_for


def control_output(
    control: str, text: str, examples: Sequence[str], seed: int, key: str, references: Sequence[str]
) -> str | None:
    """`examples` are of the target style, and `key` names the sentence for the draw among them."""
    if control == "unrelated":
        return random.Random(seed_for(seed, key)).choice(examples)
    return text if control == "copy" else next(iter(references), None)
