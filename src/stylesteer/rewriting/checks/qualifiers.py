"""Small words that a statement turns on, and that an entailment model overlooks: bounds, hedges,
amounts and units. A rewrite keeps each kind that its source has, and adds none."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stylesteer.base.shorthand import spelt_out
from stylesteer.rewriting.checks.numbers import NUMBER as N


class Qualifier(NamedTuple):
    stated: str  # a pattern for the words that state it
    implied: str = ""  # for vaguer words, which may stand for it but need not
    may_be_added: bool = False


_AMOUNT = rf"(?:the age of )?(?:{N}|half|an? (?:hour|day|week|month|year|minute|mile))"
_MORE = r"(?:more|greater|longer|larger|bigger|higher|older|taller|heavier|later) than"
_LESS = r"(?:less|fewer|shorter|smaller|lower|younger|lighter|earlier|sooner) than"
_TIME = (
    r"(?:\d+(?::\d\d| ?[ap]m|st|nd|rd|th)|\w+day|noon|midnight|tomorrow|tonight|next|end of|then"
    r"|(?:jan|febr)uary|march|april|may|june|july|august|\w+[mo]ber|\w+time)"
)
# "Not more than" is "at most". The denial may stand far before the comparison.
_DENIED = r"(?:no|not|\w+n't|cannot|never|unable|avoid|refrain)\b[^,.;]{0,60}?\b"
_UNSURE = (
    r"could|should|think|believe|guess|suppose|reckon\w*|expect\w*|anticipat\w+|estimat\w+|seem\w*"
    r"|appear\w*|looks?|sounds?|apparently|chances?|risk\w*|doubt\w*|unsure|uncertain\w*|hop\w+"
    r"|(?:not|pretty|fairly|quite|almost|reasonably|relatively) (?:sure|certain)"
    r"|bet|shot|if|fingers crossed|perchance|mayhap|haply|methinks|afraid|suspect\w*|assum\w+"
)
_POSSIBLE = r"(?<!you )(?:might|may(?! (?:i|we|\d)\b)|possibly)|maybe|perhaps|potentially"

BOUNDS = (
    Qualifier(
        rf"at (?:the very )?least|minimum|no (?:less|fewer) than|a good {N}",
        rf"{_DENIED}(?:{_LESS}|under|below)|(?:or|and) (?:more|over|above|older|longer|later|up)"
        r"|at the earliest|\d+(?=\+)|min",
    ),
    Qualifier(
        rf"at (?:the )?most(?! of)|up to {_AMOUNT}|maximum|max|(?<!the )tops|no more than",
        rf"{_DENIED}(?:{_MORE}|over|above|exceed\w*)|or (?:less|fewer|under)|limit\w*|within"
        r"|as (?:many|much|long) as|capacity|only|maxed|cap|up to",
    ),
    Qualifier(
        rf"(?<!no )(?<!go )(?:{_MORE}|over|above) {_AMOUNT}|in excess of|exceed(?:s|ed|ing)?",
        rf"{_MORE}|over|above|too|upwards|surpass\w*|{_DENIED}(?:{_LESS}|under)"
        r"|at most|up to|max(?:imum)?|tops|more|under|below|within|blew|blown|(?<=>)\d+",
    ),
    Qualifier(
        rf"(?<!no )(?:{_LESS}|under|below) {_AMOUNT}|within {_AMOUNT}",
        rf"{_LESS}|under|below|within|nearly|almost|limit\w*|{_DENIED}exceed|in the next|less"
        r"|(?<=<)\d+",
    ),
    Qualifier(
        rf"(?:about|around|approximately|roughly) {_AMOUNT}|or so|give or take|{N}-?ish",
        r"about|around|approx\w*|rough\w*|like|some|near\w*|almost|close to|estimat\w+|\w+ish"
        r"|maybe|perhaps|think|ballpark|circa|probably|couple|few|(?<=~)\d+",
    ),
    Qualifier(
        r"almost|nearly|pretty much",
        r"virtually|practically|essentially|clos\w+|near\w*|just (?:under|about)|approach\w+|low"
        r"|all but|hardly|barely|nigh|narrowly|most|mostly|quite|fairly|reasonably|last|short",
    ),
    Qualifier(
        r"before|prior to",
        rf"ahead|advance|earl\w+|preced\w+|previous\w*|prior|beforehand|first|ere|until|{_LESS}"
        r"|already|past",
    ),
    Qualifier(
        r"after(?! all)",
        r"following|later|once|upon|when|subsequent\w*|past|since|from|afterwards?|post|then"
        r"|thereafter|beyond|within",
        may_be_added=True,
    ),
    Qualifier(r"until", r"through|before|prior|pending|up to|to|once|when|by|ere", True),
    Qualifier(
        rf"no later than|at the latest|by (?:the )?{_TIME}",
        rf"by|before|prior|deadline|{_DENIED}after|within",
        may_be_added=True,
    ),
)

HEDGES = (
    # What is possible is not thereby probable.
    Qualifier(
        _POSSIBLE, rf"may|might|can(?:not|'t)?|potential|possib\w+|consider|suggest|{_UNSURE}"
    ),
    Qualifier(
        r"probably|(?:un)?likely|chances are|it is (?:anticipated|expected)",
        rf"probab\w+|likelihood|presumably|advisable|{_UNSURE}",
    ),
    # Politeness adds these without changing what is said.
    Qualifier(
        r"i (?:think|guess|reckon|suppose|believe)|apparently|(?:looks|sounds|seems) like|seems?"
        r"|pretty sure|not sure",
        rf"{_POSSIBLE}|{_UNSURE}|likely|probably|reported\w*|opinion|view|confident|evidently|feel",
        may_be_added=True,
    ),
    Qualifier(
        r"usually|typically|normally|generally|tends? to",
        r"often|most\w*|usual|commonly|oft",
    ),
    Qualifier(
        r"always|certainly|definitely",
        r"always|certain\w*|definite\w*|sure\w*|total\w*|all|every\w*|constant\w*|consistent\w*"
        r"|continu\w+|keeps?|ever|forever|never|absolute\w*|indeed|course|undoubted\w*|frequent\w*",
    ),
    Qualifier(r"rarely|seldom|hardly ever", r"infrequent\w*|rare|almost never|uncommon|not often"),
    Qualifier(r"sometimes|occasionally", r"at times|occasion\w*|now and|time to time"),
)

AMOUNTS = (
    Qualifier(r"most of|majority", r"most|mostly|nearly|almost|bulk|more than half|largely"),
    Qualifier(r"half(?:way)?", r"50|fifty|30|thirty|mid\w*|\d*\.5|1/2|six months|6 months|semi\w*"),
    Qualifier(r"only (?:if|when)|unless", r"only|if|provided|condition\w*|except|until", True),
    Qualifier(
        r"except|apart from|all but",
        r"but|exception|exclud\w+|other than|besides|save|aside|unless|only",
    ),
)

# A model reads these into vague words such as "off" and "gone", and often wrongly.
OUTCOMES = (
    Qualifier(
        r"postpon\w+|reschedul\w+",
        r"delay\w*|defer\w*|push\w*|mov\w+|bump\w*|put\w*|later|another|rain check|hold|back burner"
        r"|shelv\w+|next|instead|wait",
    ),
    Qualifier(
        r"empty|vacant|unoccupied",
        r"no|not|\w+n't|nobody|nothing|none|out|dead|free|bare|blank|deserted|open|depleted|dry",
    ),
    Qualifier(r"refund\w*", r"reimburs\w+|back|repa\w+|credit\w*|money"),
)


def _unit(names: str, short: str = "", implied: str = "") -> Qualifier:
    """A unit counts only after a number, but its name alone may stand for it."""
    return Qualifier(
        rf"{N}[ -]?(?:{'|'.join(filter(None, [names, short]))})",
        "|".join(filter(None, [names, implied])),
    )


UNITS = (
    _unit(r"millimet(?:re|er)s?|mm"),
    _unit(r"centimet(?:re|er)s?|cm"),
    _unit(r"met(?:re|er)s?", implied=r"\d+ ?m"),
    _unit(r"kilomet(?:re|er)s?|kms?|km/h|kph", implied=r"\d+k"),
    _unit(r"miles?|mph", "mi"),
    _unit(r"inch(?:es)?", implied=r"\d+ ?in|\d+(?=[\"”])"),
    _unit(r"feet|foot|ft", implied=r"\d+(?=')"),
    _unit(r"yards?|yds?"),
    _unit(r"kilo(?:gram(?:me)?)?s?|kgs?"),
    _unit(r"gram(?:me)?s?", implied=r"\d+ ?g"),
    _unit(r"milligram(?:me)?s?|mg"),
    _unit(r"ounces?|oz"),
    _unit(r"lit(?:re|er)s?", implied=r"\d+ ?l"),
    _unit(r"millilit(?:re|er)s?|ml"),
    _unit(r"gallons?|gal"),
    _unit(r"tablespoons?|tbsp"),
    _unit(r"teaspoons?|tsp"),
    _unit(r"kilobytes?|kb"),
    _unit(r"megabytes?|mb", "megs?"),
    _unit(r"gigabytes?|gb", implied="gigs?"),
    _unit(r"terabytes?|tb"),
    _unit(r"seconds|secs?", implied=r"second|\d+s"),
    _unit(r"minutes?|mins?", implied=r"(?:half|quarter)[ -](?:of )?(?:an )?hour|\d+m"),
    _unit(r"hours?|hrs?", implied=r"\d+ ?h|(?:60|sixty) minutes|hourly|day"),
    _unit(r"days?", implied=r"daily|week\w*|fortnight|(?:24|48|72) hours|\d+d"),
    _unit(r"weeks?|wks?", implied=r"weekly|fortnight\w*|(?:7|14|seven) days"),
    _unit(r"months?|mos", implied=r"monthly|year|quarter\w*"),
    _unit(r"years?(?! of age| old)|yrs?", implied=r"years?|annual\w*|decade\w*|12 months|century"),
    Qualifier(r"celsius|centigrade|\d+ ?°c", r"\d+ ?c"),
    Qualifier(r"fahrenheit|\d+ ?°f", r"\d+ ?f"),
)

STATEMENTS = (*BOUNDS, *AMOUNTS, *OUTCOMES)


def changes(source: str, output: str, kinds: Sequence[Qualifier]) -> tuple[list[str], list[str]]:
    """The words of the source whose kind the output lacks, and those that the output adds."""
    source, output = (spelt_out(each).casefold().replace("’", "'") for each in (source, output))
    added = [each for each in kinds if not each.may_be_added]
    return _unmatched(source, output, kinds), _unmatched(output, source, added)


def _unmatched(text: str, other: str, kinds: Sequence[Qualifier]) -> list[str]:
    return [
        found
        for stated, implied, _ in kinds
        if (found := _find(stated, text)) and not (_find(stated, other) or _find(implied, other))
    ]


def _find(pattern: str, text: str) -> str:
    found = pattern and re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text)
    return found[0] if found else ""
