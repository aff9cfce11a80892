"""Which language a text is in, as a code such as `en`."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Any

from stylesteer.base.fingerprints import WORD
from stylesteer.base.shorthand import spelt_out

# Fewer than 1 in 1,000 English sentences from forums and chats are this unlikely to be English.
_LEAST_ODDS = 0.05
_DOUBTFUL_IF_SHORT = 0.15  # One or two words often fit another language a little better.
_LEAST_SHARE = 0.2
_SAMPLE = 100


def is_foreign(text: str, languages: Collection[str]) -> bool:
    """Only if another language is far likelier, since a few words fit many languages."""
    return _odds(text, languages) < _LEAST_ODDS


def proves_foreign(
    text: str, rewrite: str, languages: Collection[str], is_common: Callable[[str], bool]
) -> bool:
    """Whether a doubtful text with a strange word has a rewrite that is doubtful too, or that
    shares few of its words."""
    words, written = (WORD.findall(_words(each)) for each in (text, rewrite))
    is_doubtful = _odds(text, languages) < (1 if len(words) > 2 else _DOUBTFUL_IF_SHORT)
    if words == written or all(map(is_common, words)) or not is_doubtful:
        return False
    before, after = ({word[:4] for word in each} for each in (words, written))
    return _likeliest(rewrite) not in languages or 2 * len(before & after) < len(before)


def languages_of(corpora: Iterable[Sequence[str]]) -> list[str]:
    """The commonest language of each corpus, and any other that a fair share of it is in."""
    found = set()
    for sample in (texts[:_SAMPLE] for texts in corpora):
        for place, (code, count) in enumerate(Counter(map(_likeliest, sample)).most_common()):
            if not place or count >= _LEAST_SHARE * len(sample):
                found.add(code)
    return sorted(found)


def _odds(text: str, languages: Collection[str]) -> float:
    """The probability of the likeliest of `languages`, over that of the likeliest of all."""
    ranked = _identifier().rank(_words(text))
    return max((p for code, p in ranked if code in languages), default=0) / ranked[0][1]


def _likeliest(text: str) -> str:
    return _identifier().classify(_words(text))[0]


def _words(text: str) -> str:
    """Codes and numbers belong to no language."""
    words = (each for each in spelt_out(text).lower().split() if not any(map(str.isdigit, each)))
    return " ".join(words) or text


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
