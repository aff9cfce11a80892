"""Which language a text is in, as a code such as `en`."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Any

from stylesteer.base.fingerprints import WORD
from stylesteer.base.language_names import ENGLISH, NAMES, UNDETERMINED
from stylesteer.base.shorthand import spelt_out

# Fewer than 1 in 1,000 English sentences from forums and chats are this unlikely to be English.
_LEAST_ODDS = 0.05
_DOUBTFUL_IF_SHORT = 0.15  # One or two words often fit another language a little better.
_LEAST_SHARE = 0.2
_SAMPLE = 100
# Under 3% of two-word phrases seem foreign to their language, and 60% of German ones to English.
_MOST_STRAY = 0.3
_FEWEST_WORDS = 4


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


def language_of(corpora: Iterable[Sequence[str]], expected: str = ENGLISH) -> str:
    """The one language of all the corpora: `expected`, unless much of one is clearly not in it."""
    distinct = ([*dict.fromkeys(filter(str.strip, texts))] for texts in corpora)
    samples = [texts[:: len(texts) // _SAMPLE or 1] for texts in distinct]
    if expected == UNDETERMINED or all(_is_in(each, expected) for each in samples):
        return expected
    [(code, _)] = Counter(_likeliest(text) for each in samples for text in each).most_common(1)
    return code if code in NAMES and all(_is_in(each, code) for each in samples) else UNDETERMINED


def _is_in(texts: Sequence[str], language: str) -> bool:
    foreign = [text for text in texts if is_foreign(text, [language])]
    too_short_to_tell = len(WORD.findall(" ".join(foreign))) < _FEWEST_WORDS
    return too_short_to_tell or len(foreign) <= _MOST_STRAY * len(texts)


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
