"""The checks that need no model. The sentences are model-written."""

from types import SimpleNamespace

import pytest

from stylesteer.base.shorthand import spelt_out
from stylesteer.packs.results import GAVE_UP, Result, as_record, flag_of
from stylesteer.rewriting.checks import numbers
from stylesteer.rewriting.checks.reasons import Candidate, verdicts

NAMES = {"Dana", "Omar", "Friday", "Monday", "March"}


def reasons(source, output, opposite=False):
    candidate = Candidate(source, output, False, SimpleNamespace(opposite=opposite, courtesies=()))
    return list(verdicts([candidate], NAMES.__contains__, 0)[0].reasons)


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("i'll send it 2day", "I will send it today."),
        ("B4 u go, sign this", "Before you go, please sign this."),
        ("call b4 5pm, gr8 thx", "Please call before 5:00 PM. Thank you."),
        ("thx 4 the help, l8r", "Thank you for the help."),
        ("it takes 15 days", "It takes fifteen days."),
        ("it's $125", "It costs one hundred and twenty-five dollars."),
        ("come on the 21st", "Please come on the twenty-first."),
        ("give it two weeks", "Please allow 2 weeks."),
        ("u paid 2 times", "You paid twice."),
        ("see u tmrw or fri", "I will see you tomorrow or on Friday."),
        ("can't do it", "I am unable to do it."),
        ("dunno why", "I do not know why."),
        ("no worries, it's done", "It is done."),
        ("Dana paid Omar", "Omar was paid by Dana."),
        ("i owe u lunch", "I owe you lunch."),
        ("due Dec 5", "It is due on December 5."),
        ("can we do wed or Sat?", "Could we meet on Wednesday or Saturday?"),
        ("Jan will call you", "You will get a call from Jan."),
        ("it hasnt arrived", "It has not arrived."),
        ("can't wait to start", "I look forward to starting."),
        ("we have 5k users", "We have 5,000 users."),
        ("it made $2.5m", "It made $2,500,000."),
        ("it made 2 million", "It made two million."),
        ("see u at 15:00", "I will see you at 3 p.m."),
        ("give me half an hour", "Please allow 30 minutes."),
        ("it weighs 5 lbs", "It weighs 5 pounds."),
        ("thanks a million", "Thank you very much."),
        ("it's 20% off", "It is 20 percent off."),
        ("ask Dana on friday", "Please ask Dana on Friday."),
        ("come at least 15 mins early", "Please arrive a minimum of 15 minutes in advance."),
        ("don't put more than 2 kg in", "Please do not exceed two kilograms."),
        ("keep it under 500 words", "Please do not exceed 500 words."),
        ("it's 200 quid tops", "It costs at most 200 pounds."),
        ("we need it no later than friday", "We require it by Friday."),
        ("it's like 4 m long", "It is approximately 4 meters long."),
        ("it'll prob rain", "It is likely to rain."),
        ("u have to be over 18", "You must be over 18 years of age."),
        ("send me the slides for friday", "Please send me the slides by Friday."),
        ("guests can park out back", "Guests may park at the rear."),
        ("we blew the budget", "We exceeded the budget."),
        ("let's go over 2 things", "Let us review two things."),
        ("it's ~20 bucks", "It is approximately 20 dollars."),
        ("<5 people showed", "Fewer than 5 people attended."),
        ("she's got loads of promise", "She has great potential."),
        ("it's 3 grand", "It is 3,000."),
        ("they pushed it back", "They postponed it."),
        ("see u at 8 tonight", "I will see you at 8 p.m. tonight."),
        ("Could you send it.", "Could you send it?"),
        ("It is expected that it will open.", "It should open."),
        ("Might I borrow it?", "Can I borrow it?"),
        ("this is wrong", "I believe that this is wrong."),
    ],
)
def test_a_right_rewrite_passes(source, output):
    assert reasons(source, output) == []


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("we need a few chairs", "We require 40 chairs.", ["invented 40"]),
        ("give it two weeks", "Please allow three weeks.", ["lost 2", "invented 3"]),
        ("it takes 15 days", "It takes fifty days.", ["lost 15", "invented 50"]),
        ("meet in room B4", "Please meet in the room.", ["lost 4"]),
        ("it's £20", "It is $20.", ["lost £", "invented $"]),
        ("due monday", "It is due on Friday.", ["lost monday", "invented friday"]),
        ("i'll send it 2day", "I will send it.", ["lost today"]),
        ("we didn't charge u", "We charged you.", ["negation changed"]),
        ("the payment did not fail", "The payment failed.", ["negation changed"]),
        ("the item is broken", "The item is not broken.", ["negation changed"]),
        ("don't delete it", "Feel free to delete it.", ["negation changed"]),
        ("it starts at 3am", "It starts at 3 p.m.", ["lost 3am", "invented 3pm"]),
        ("it's 20% off", "It is 20 off.", ["lost %"]),
        ("u can come", "You cannot come.", ["negation changed"]),
        ("you owe us lunch", "We owe you lunch.", ["who does what changed"]),
        ("so Dana paid Omar", "So Omar paid Dana.", ["who does what changed"]),
        ("she's gonna email you", "Please send her an email.", ["who does what changed"]),
        ("late, start without me", "I will start without you.", ["who does what changed"]),
        ("ur plan ends soon", "Our plan ends soon.", ["who does what changed"]),
        ("it costs 180", "It costs 180 dollars.", ["invented $"]),
        ("the parcel came back", "The Parcel Has Been Returned.", ["stray Title Case"]),
        ("it's at least 40", "It is in excess of 40.", ["lost at least", "invented in excess of"]),
        ("up to 30 can come", "30 can come.", ["lost up to 30"]),
        ("renew it before june", "Renew it by June.", ["lost before"]),
        ("be there by 8:30", "Be there at 8:30.", ["lost by 8:30"]),
        ("it took over an hour", "It took an hour.", ["lost over an hour"]),
        ("pay by the 5th", "Please pay on the 5th.", ["lost by the 5th"]),
        ("pay by june 5", "Please pay on June 5.", ["lost by june"]),
        ("send it by next week", "Please send it next week.", ["lost by next"]),
        ("i usually walk", "I always walk.", ["lost usually", "invented always"]),
        ("it'll prob work", "It will certainly work.", ["lost probably", "invented certainly"]),
        ("it takes about 7", "It takes 7.", ["lost about 7"]),
        ("i nearly fell", "I fell.", ["lost nearly"]),
        ("he might be late", "He will be late.", ["lost might"]),
        ("he might be late", "He is likely to be late.", ["lost might", "invented likely"]),
        ("it will probably rain", "It may rain.", ["lost probably", "invented may"]),
        ("It is anticipated that it will open.", "It will open.", ["lost it is anticipated"]),
        ("The shop is shut.", "The shop is shut?", ["became a question"]),
        ("i think it's shut", "It is closed.", ["lost i think"]),
        ("prices go up", "Prices tend to increase.", ["invented tend to"]),
        ("the dog ate half", "The dog ate a portion.", ["lost half"]),
        ("most of them left", "They left.", ["lost most of"]),
        ("it does 60", "It does 60 mph.", ["invented 60 mph"]),
        ("it's 9 km", "It is 9 miles.", ["lost 9 km", "invented 9 miles"]),
        ("wait 3 days", "Wait 3 months.", ["lost 3 days", "invented 3 months"]),
        ("i was up till 2", "I was up until 2 pm.", ["invented 2pm"]),
        ("the demo's off", "The demo is postponed.", ["invented postponed"]),
        ("the seats are gone", "The seats are empty.", ["invented empty"]),
        ("thanks", "Thank you, [name].", ["invented [name]"]),
        ("don't pay Dana 5", "Pay 6.", ["negation changed", "lost 5, Dana", "invented 6"]),
    ],
)
def test_a_change_is_named(source, output, expected):
    assert reasons(source, output) == expected


def test_an_opinion_may_be_denied_but_keeps_its_facts():
    assert reasons("I liked the 2 soups", "I did not like the 2 soups.", opposite=True) == []
    assert reasons("I liked the 2 soups", "I did not like the soups.", opposite=True) == ["lost 2"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("two thousand three hundred and forty-five", ["2345"]),
        ("twenty thirty", ["20", "30"]),
        ("two or three dozen", ["2", "36"]),
        ("five, six", ["5", "6"]),
        ("the one I like", []),
    ],
)
def test_numbers_in_words(text, values):
    assert numbers.in_words(text) == values


def test_addresses_codes_and_names_are_not_spelt_out():
    text = "mail u@ur.example or see ur.example/u for #b4, says Jan"
    assert spelt_out(text) == text


def test_a_flag_names_each_sentence_and_its_text_is_not_read_as_a_reason():
    sentences = [("fine.", ()), ("a; cut; “b”\x1b", ("lost 5",)), ("x" * 50, (GAVE_UP, "cut"))]
    flag = flag_of(sentences)
    assert flag == (
        'sentence 2 (“a; cut; "b" ”): lost 5; '
        f"sentence 3 (“{'x' * 39}…”): no acceptable rewrite; cut"
    )
    record = as_record(Result("same", "same", flag))
    assert (record["stop"], record["flagged"]) == ("eos", True)
    assert as_record(Result("a", "b", flag_of([("a", ("cut",))])))["stop"] == "length"
