"""The checks that need no model. The sentences are model-written."""

from types import SimpleNamespace

import pytest

from stylesteer.rewriting.checks import numbers
from stylesteer.rewriting.checks.reasons import Candidate, verdicts
from stylesteer.rewriting.checks.spelling import spelt_out
from stylesteer.rewriting.packs.results import GAVE_UP, Result, as_record, flag_of

NAMES = {"Dana", "Omar", "Friday", "Monday", "March"}


def reasons(source, output, opposite=False):
    candidate = Candidate(source, output, False, SimpleNamespace(opposite=opposite))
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
