"""Changes that show in a few words, and that an entailment model often misses."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from stylesteer.base.shorthand import spelt_out
from stylesteer.rewriting.checks.facts import DAYS
from stylesteer.scores.form import words

_IDIOMS = re.compile(
    r"^(?:no|nay),|\bno (?:worries|problem|biggie|way)\b|\bnot going to lie\b|\bwhether or not\b"
    r"|\b(?:do not|don['’]t) hesitate\b|\bor not\b|\bwhy not\b|\bno (?:rush|hurry)\b"
    r"|\bcan(?:not|['’]t) wait\b|\bfeel free\b|\bregardless\b"
    r"|\bno (?:more|less|fewer|later|earlier) than\b"
)
_DENIAL = re.compile(r"\b(?:no|not|never|none|nothing|nobody|neither|nor|cannot|\w+n['’]t)\b")
# With any of these, a text may deny something without a "not".
_HINT = re.compile(
    r"\b(?:un(?!til|der|it|iv|fortunately)\w{3,}|\w+less|without|yet|lack\w*|fail\w*|refrain\w*"
    r"|avoid\w*|declin\w*|den(?:y|ie)\w*|refus\w*|reject\w*|exclud\w*|prohibit\w*|doubt\w*|stop\w*"
    r"|ceas\w*|forg[eo]t\w*|miss\w*|out of|free|only|than|under|against|instead|absent|wrong"
    r"|empty|broken|down"
    r"|dis(?:l|ag|ab|sat|reg|pl|con|app)\w+|in(?:cor|val|suf|acc|com[p]|eli|act|eff|adeq|exp|op)\w+"
    r"|im(?:pos|prob)\w+|ir(?:rel|reg)\w+|non-?\w+|mal\w+|ne['’]er|naught|nought|nay|hardly)\b"
)
_PERSONS = {"I": "i me we us", "you": "you thou thee ye"}
_PERSONS |= {"he": "he him", "she": "she her", "they": "they them"}
_PERSON = {word: person for person, forms in _PERSONS.items() for word in forms.split()}
_OWNERS = {"my": "I", "our": "I", "your": "you", "thy": "you", "his": "he", "their": "they"}
_PREPOSITIONS = ("with", "without", "from")
_NEAR = 3  # words between a verb and those who take part
_ASKS = re.compile(
    r"(?:wh\w+|how|[cw]ould|should|can|will|may|shall|do|does|did|is|are|was|were|has|have|please)\b",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+\b")
_MOST_NEW_CAPITALS = 2
_GAP = re.compile(r"\[[^\[\]]+\]|\{[^{}]+\}")


def changes_negation(source: str, output: str) -> bool:
    texts = [_IDIOMS.sub("", spelt_out(each).casefold()) for each in (source, output)]
    return any(
        _DENIAL.search(one) and not (_DENIAL.search(other) or _hints(other) - _hints(one))
        for one, other in (texts, texts[::-1])
    )


def _hints(text: str) -> set[str]:
    """The first letters of each word that may deny, so that its forms compare as equal."""
    return {each[:4] for each in _HINT.findall(text)}


def only_asks(source: str, output: str) -> bool:
    """A statement's own words have become a question, which the checker overlooks."""
    states = source.endswith(".") and not _ASKS.match(source)
    return states and output.endswith("?") and words(source) == words(output)


def changes_roles(source: str, output: str) -> bool:
    """Two parties change places, a thing changes hands, or the "he" or "she" who acts is gone."""
    spelt = (words(spelt_out(each)) for each in (source, output))
    before, after = ([re.sub("['’].*", "", word) for word in each] for each in spelt)
    if any(who in before and who not in after and "by" not in after for who in ("he", "she")):
        return True
    was, now = _attached(before), _attached(after)
    if any(now[word].isdisjoint(was[word]) for word in was.keys() & now.keys()):
        return True
    names = {each.casefold() for text in (source, output) for each in re.findall(r"[A-Z]\w+", text)}
    names &= {each.casefold() for each in _CAPITALISED.findall(f"{source} {output}")}
    names = {each for each in names if not DAYS.fullmatch(each)}  # "By Friday" names no party.
    first, second = (_deeds(each, names) for each in (before, after))
    return any((b, verb, a) in second - first for a, verb, b in first - second if a != b)


def has_title_case(source: str, output: str, is_name: Callable[[str], bool]) -> bool:
    own = set(re.findall(r"\w+", source))
    new = [word for word in _CAPITALISED.findall(output) if word not in own and not is_name(word)]
    return len(new) > _MOST_NEW_CAPITALS


def new_gaps(source: str, output: str) -> list[str]:
    """Such as [Your Name] or {count}."""
    return [each for each in _GAP.findall(output) if each not in source]


def _attached(text: list[str]) -> dict[str, set[str]]:
    """Whose each thing is, and who follows each preposition."""
    found = defaultdict(set)
    for first, second in pairwise(text):
        if first in _OWNERS:
            found[second].add(_OWNERS[first])
        if first in _PREPOSITIONS and second in _PERSON:
            found[first].add(_PERSON[second])
    return found


def _deeds(text: list[str], names: set[str]) -> set[tuple[str, str, str]]:
    """Who, the start of a word, and whom: for the words between two parties."""
    parties = [(n, _PERSON.get(w, w)) for n, w in enumerate(text) if w in _PERSON or w in names]
    return {
        (second, word[:3], first) if text[end - 1] == "by" else (first, word[:3], second)
        for (start, first), (end, second) in pairwise(parties)
        if end - start <= _NEAR + 2
        for word in text[start + 1 : end]
        if len(word) > 2 and word not in ("and", "that", "the", "will", "have", "can", "for")
    }
