"""The word vocabulary that all corpora share."""

from collections import Counter
from collections.abc import Iterable

MINIMUM_COUNT = 3
END, UNKNOWN = "</s>", "<unk>"


def build_vocabulary(documents: Iterable[str]) -> list[str]:
    """Commonest first, since the adaptive layers give early words the most parameters."""
    counts = Counter(word for document in documents for word in document.split())
    words = (word for word, count in counts.items() if count >= MINIMUM_COUNT)
    return [END, UNKNOWN, *sorted(set(words) - {END, UNKNOWN}, key=lambda w: (-counts[w], w))]
