"""What the readers produce, and cleaning and splitting pass along."""

import hashlib
from dataclasses import dataclass

from stylesteer.corpora.sources import OfficialSplit


@dataclass(frozen=True, slots=True)
class Sentence:
    """`references` are human rewrites in the other style. `style` is None if it has neither."""

    style: str | None
    text: str
    references: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Example:
    """One sentence, or the two sides of a parallel pair."""

    sentences: tuple[Sentence, ...]
    split: OfficialSplit = "train"

    @property
    def styles(self) -> frozenset[str | None]:
        return frozenset(sentence.style for sentence in self.sentences)

    def rank(self, salt: object) -> str:
        """A random sort key that depends on neither file order nor the other examples."""
        return digest(salt, *sorted(sentence.text for sentence in self.sentences))


def digest(*parts: object) -> str:
    """A short hash that is the same on every machine."""
    return hashlib.blake2b("\n".join(map(str, parts)).encode(), digest_size=8).hexdigest()
