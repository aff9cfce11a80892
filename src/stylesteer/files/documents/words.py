"""The small words of English, by where they stand in a sentence."""

import re

_WORD = re.compile(r"[\w\ufffc]+(?:['-]\w+)*")
# Patterns. The short greetings can open a sentence with no comma after them.
HI = r"(?:hi|hiya|hello|hey+|yo)\b"
GREETING = rf"(?:{HI}|(?:dear|greetings|(?:good )?(?:morning|afternoon|evening))\b)"


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("’", "'"))


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEVER_LAST = _set(
    """a an the and or nor but my your our their its every than because if whether unless until
    although whose very i we they he she i'm i'll i've i'd we're we'll we've we'd you're you'll
    you've you'd they're they'll they've he's she's it's that's there's it'll he'll she'll let's
    im ur cuz into onto"""
)
NEGATIONS = _set(
    """not never don't doesn't didn't can't cannot won't isn't aren't wasn't weren't shouldn't
    wouldn't couldn't mustn't haven't hasn't hadn't needn't ain't dont doesnt didnt cant wont isnt
    arent wasnt werent shouldnt wouldnt couldnt havent hasnt aint"""
)
PREPOSITIONS = _set(
    "of to for with from at by in on as about between during without within per via under"
)
AUXILIARIES = _set(
    """is are was were am has have had do does did can could will would shall should may might
    must r"""
)
SELDOM_LAST = PREPOSITIONS | AUXILIARIES
SELDOM_LAST |= _set(
    """be been being so which who when where while since after before some any no just also only
    really gonna wanna gotta his these those such still get got need want"""
)
DAYS = _set("monday tuesday wednesday thursday friday saturday sunday today tomorrow tmrw tonight")
# A clause may follow these with no "that".
BEFORE_A_CLAUSE = _set(
    """think thinks thought believe believes reckon reckons say says said hope hopes hoping hoped
    suppose assume assumed suggest suggests means doubt doubts wish knew knows realised realized"""
)
OFTEN_LAST = DAYS | _set(
    """lol lmao haha tbh tho though btw imo rn asap thx thanks pls plz please sorry ok okay
    yesterday yet again now later soon too anyway already anymore late"""
)
NEVER_FIRST = PREPOSITIONS | _set(
    """than and or nor into onto until which whose whether be been being me him us them up out
    off because"""
)
SUBJECTS = _set(
    """i we you u he she they it there i'm i'll i've i'd we're we'll we've you're you'll they're
    they'll he's she's it's that's there's im ive anyone anybody someone somebody everyone"""
)
OFTEN_FIRST = SUBJECTS | _set(
    """don't dont can't cant what what's who who's where where's why how when please just let let's
    lemme gimme gonna gotta wanna dunno also oh no yes well see call send bring need got my ur
    thank good any anything nobody hope pretty super sounds looks turns hang ping tell remember
    maybe almost"""
)
INTERJECTIONS = _set(
    """hey hi hello yo btw fyi ps ok okay k kk yeah yep yup ya nah nope pls plz thx thanks ty sorry
    sry lol lmao haha omg ugh oops wow hmm idk np brb omw ttyl nvm gotcha cheers bye dude anyway
    honestly congrats yikes whoops"""
)
# A line with one of these says something, and is no name or address.
SAYS_SOMETHING = NEVER_LAST | NEGATIONS | SELDOM_LAST | OFTEN_LAST | NEVER_FIRST | OFTEN_FIRST
SAYS_SOMETHING |= INTERJECTIONS | _set(
    """this that here all down back sure cool fine great nice bad awesome perfect done agreed
    maybe same true right wrong stop wait help go come whatever nothing"""
)
SAYS_SOMETHING -= _set("a an the and of for at in on via will may")
# A short review may be capitalised as a name is. Only a firm would have these in its name.
VERDICTS = _set(
    """awful terrible horrible horrendous dreadful appalling atrocious abysmal disgusting gross
    worst worse poor rude dirty filthy slow noisy bland stale boring mediocre useless pointless
    rubbish garbage trash junk scam ripoff rip-off waste overpriced overrated expensive broken
    faulty disappointing disappointed unacceptable unhelpful unprofessional unreliable avoid meh
    sucks excellent amazing fantastic brilliant wonderful outstanding superb lovely delicious
    tasty friendly helpful recommend recommended loved hated ever"""
)
