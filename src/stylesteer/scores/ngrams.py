"""A style judge that the workflow trains: logistic regression on TF-IDF features."""

import math
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from stylesteer.base.arrays import Floats

_APOSTROPHES = re.compile("['’‘`]")
_WORDS = re.compile(r"[^\W\d]+|[?!]")
_WORDS_AND_MARKS = re.compile(r"\w+|[^\w\s]")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:?!)]|n't\b|'(?:s|m|d|ll|re|ve)\b)")


def features(text: str, cased: bool) -> list[str]:
    """Words, word pairs and word endings.

    Spacing never counts, and case and punctuation count only where they are the style: in most
    corpora they say how a side was collected, which a model's output does not share.
    """
    text = unicodedata.normalize("NFKC", text)
    words = _words(text)
    found = [*words, *map(" ".join, pairwise(words))]
    found += [f"-{word[-3:]}" for word in words if len(word) > 4]
    if cased:
        tokens = _WORDS_AND_MARKS.findall(_APOSTROPHES.sub("'", text))
        shapes = ["<start>", *map(_shape, tokens), "<end>"]
        found += [f"{first} {second}" for first, second in pairwise(shapes)]
    return found


def plain(text: str, cased: bool) -> str:
    """The text with no more of its spacing, case and punctuation than `features` sees."""
    text = unicodedata.normalize("NFKC", text)
    tokens = _APOSTROPHES.sub("'", text).split() if cased else _words(text)
    return _SPACE_BEFORE_MARK.sub("", " ".join(tokens)) or "."


def _words(text: str) -> list[str]:
    return _WORDS.findall(_APOSTROPHES.sub("", text).casefold())


def _shape(token: str) -> str:
    if not token.isalpha():
        return "<0>" if token.isalnum() else f"<{token}>"
    if token in ("i", "I"):
        return f"<{token}>"
    return (
        "<AA>" if token.isupper() and len(token) > 1 else "<Aa>" if token[0].isupper() else "<aa>"
    )


@dataclass(frozen=True)
class TrainedJudge:
    """Plain lists, so that it is stored as JSON and never pickled."""

    styles: list[str]
    cased: bool
    vocabulary: list[str]
    idf: list[float]
    weights: list[float]  # toward the second style
    bias: float
    hashed: bool = False  # so that the vocabulary does not reveal the examples' words

    def logits(self, texts: Sequence[str]) -> Floats:
        """Without scikit-learn, whose import takes longer than judging does."""
        return np.array([self._logit(text) for text in texts])

    def probability(self, texts: Sequence[str], style: str) -> Floats:
        return sigmoid(self.logits(texts) * (1 if style == self.styles[1] else -1))

    def _logit(self, text: str) -> float:
        terms = _terms(text, self.cased, self.hashed)
        counts = Counter(self._places[term] for term in terms if term in self._places)
        values = {place: (1 + math.log(count)) * self.idf[place] for place, count in counts.items()}
        product = math.fsum(value * self.weights[place] for place, value in values.items())
        return product / (math.hypot(*values.values()) or 1) + self.bias

    @cached_property
    def _places(self) -> dict[str, int]:
        return {term: place for place, term in enumerate(self.vocabulary)}


def sigmoid(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))


def train_judge(
    examples: Mapping[str, Sequence[str]], cased: bool, hashed: bool = False
) -> TrainedJudge:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    first, second = examples.values()
    analyzer = partial(_terms, cased=cased, hashed=hashed)
    vectorizer = TfidfVectorizer(analyzer=analyzer, sublinear_tf=True)
    model = LogisticRegression(C=5, class_weight="balanced", solver="liblinear", random_state=0)
    model.fit(vectorizer.fit_transform([*first, *second]), [0] * len(first) + [1] * len(second))
    return TrainedJudge(
        list(examples),
        cased,
        vectorizer.get_feature_names_out().tolist(),
        vectorizer.idf_.tolist(),
        model.coef_[0].tolist(),
        float(model.intercept_[0]),
        hashed,
    )


def _terms(text: str, cased: bool, hashed: bool) -> list[str]:
    found = features(text, cased)
    return [*map(hash_of, found)] if hashed else found


def hash_of(term: str) -> str:
    return f"{zlib.crc32(term.encode()):x}"
