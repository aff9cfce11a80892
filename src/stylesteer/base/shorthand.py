"""Spell out the shorthand of chats, which models and checks would take for other words."""

import re

_SHORTHAND = {
    "today": "2day to-day",
    "tomorrow": "2moro 2morrow 2mrw 2mro 2morow 2moz tmrw tmr tmw tomoz to-morrow",
    "tonight": "2nite 2night tonite to-night",
    "before": "b4",
    "great": "gr8",
    "late": "l8",
    "later": "l8r",
    "mate": "m8",
    "wait": "w8",
    "straight": "str8",
    "hate": "h8",
    "forever": "4ever 4eva",
    "forget": "4get",
    "forgot": "4got",
    "for you": "4u",
    "to you": "2u",
    "together": "2gether",
    "anyone": "any1 ne1",
    "someone": "some1 sum1",
    "everyone": "every1",
    "nobody": "no1",
    "you": "u ya",
    "your": "ur yr",
    "are": "r",
    "please": "pls plz",
    "thanks": "thx thnx ty cheers",
    "sorry": "sry soz",
    "going to": "gonna",
    "want to": "wanna",
    "have to": "gotta",
    "let me": "lemme",
    "give me": "gimme",
    "do not know": "dunno",
    "I do not know": "idk",
    "kind of": "kinda sorta",
    "out of": "outta",
    "because": "cuz coz cos bc",
    "though": "tho",
    "through": "thru",
    "until": "til till",
    "about": "bout abt",
    "with": "w/",
    "without": "w/o",
    "yes": "yep yup yeah",
    "no": "nope nah",
    "okay": "k kk ok",
    "hey": "yo",
    "see you": "cya",
    "I understand": "gotcha",
    "really": "rly",
    "definitely": "def",
    "probably": "prob probs prolly",
    "people": "ppl",
    "message": "msg",
    "picture": "pic",
    "minutes": "mins",
    "hours": "hrs",
    "right now": "rn",
    "at the moment": "atm",
    "as soon as possible": "asap",
    "my mistake": "my-bad",
    "is not": "isnt aint",
    "cannot": "cant",
    "will not": "wont",
    "Tuesday": "tue tues",
    "Thursday": "thu thur thurs",
    "Friday": "fri",
    "September": "sep sept",
    "": "lol lmao haha omg ugh smh tbh btw fyi imo hmm",
}
_NEGATED = "do does did are was were has have had would could should must need"
_SHORTHAND |= {f"{verb} not": f"{verb}nt" for verb in _NEGATED.split()}
_MONTHS = "January February August October November December"
_SHORTHAND |= {month: month[:3].lower() for month in _MONTHS.split()}
_FULL = {short: full for full, shorts in _SHORTHAND.items() for short in shorts.split()}
# Not within an address, a code or a price.
_WORD = re.compile(r"(?<![\w@/.#$£€'’-])(?:w/o?(?!\w)|\w+(?:-\w+)?(?![\w@/'’]|\.\w))")
_DIGIT_AS_WORD = re.compile(
    r"(?<=[a-z] )([24])(?= (?:the|you|your|me|my|us|him|be|go|get|see|do|being|everything)\b)"
)


def has_shorthand(text: str) -> bool:
    return spelt_out(text) != " ".join(text.split()).strip(" ,")


def spelt_out(text: str) -> str:
    def full(match: re.Match[str]) -> str:
        # With capitals, B4 is a room and Jan a name, unless first or in an all-capitals text.
        starts = not match.start() and match[0] not in ("Jan", "Ty")
        plain = starts or text.isupper() or "-" in match[0]
        return _FULL.get(match[0].lower() if plain else match[0], match[0])

    spelt = _WORD.sub(full, text.replace("my bad", "my-bad"))
    spelt = _DIGIT_AS_WORD.sub(lambda match: "to" if match[1] == "2" else "for", spelt)
    return " ".join(spelt.split()).strip(" ,") or text
