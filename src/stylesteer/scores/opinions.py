"""Whether two styles are opposite opinions, between which a rewrite contradicts its source."""

from collections.abc import Callable, Sequence

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.corpora.files import SAMPLE_DIR

_OPINIONS = ("sentiment", "politics")
_MANNERS = ("formality", "politeness", "toxicity", "authorship")
_PAIRS = 40
# Real reviews reach 0.65 from ten examples on, and no other real corpus passed 0.3.
_LEAST_COSINE = 0.45


def opposite_by_direction(direction: Floats, embed: Callable[[Sequence[str]], Floats]) -> bool:
    """Whether the `direction` between two styles' embeddings is like that between two opinions of
    the bundled sample."""

    def cosine(benchmark: str) -> float:
        lines = (SAMPLE_DIR / f"{benchmark}.tsv").read_text("utf-8").splitlines()[1 : _PAIRS + 1]
        first, second, *_ = zip(*(line.split("\t") for line in lines), strict=True)
        axis = embed(second).mean(0) - embed(first).mean(0)
        return float(abs(axis @ direction) / (np.linalg.norm(axis) * np.linalg.norm(direction)))

    best = max(map(cosine, _OPINIONS))
    return best >= _LEAST_COSINE and best > max(map(cosine, _MANNERS))
