"""Which lines are joined. The texts are model-written."""

import random
import textwrap
from itertools import count, islice
from pathlib import Path

import pytest
from packs.test_parsing import outline, read

from stylesteer.files.documents.parsing import Parser

EVERYDAY = Path(__file__).parents[2] / "benchmarks" / "everyday"
MESSAGES = [
    line
    for name in ("development.txt", "held-out.txt")
    for line in (EVERYDAY / name).read_text("utf-8").splitlines()
]
SENTENCES = [
    "We are sorry that the parcel you ordered from us last week arrived with a broken lid.",
    "Please do not send the charger back, since Maria Lopez has already shipped another one.",
    "If nothing has reached you by Friday, tell us and we will refund the whole amount.",
]
BREAKS = {"prose": "\n", "markdown": "\n", "html": "<br>\n"}


def lines_of_sentences(lines):
    return [each.raw for each in outline("\n".join(lines), "prose").sentences]


def test_no_two_messages_of_a_long_file_are_joined_and_none_is_skipped():
    lines = [*MESSAGES[:3], "--", *MESSAGES[3:6], "thanks", *MESSAGES * 10]
    assert lines_of_sentences(lines) == [
        each.raw for line in lines for each in outline(line, "lines").sentences
    ]


def test_messages_of_one_length_are_not_joined():
    lines = [f"{n}th parcel got stuck somewhere near depot {n}" for n in range(100, 200)]
    assert lines_of_sentences(lines) == lines


def test_prose_is_read_only_a_bounded_number_of_lines_ahead():
    numbers = count()
    endless = (f"we lost parcel {number} and then the\n" for number in numbers)
    assert len([*islice(Parser("prose").pieces(endless), 10_000)]) == 10_000
    assert next(numbers) < 8000


@pytest.mark.parametrize("format", BREAKS)
@pytest.mark.parametrize("case", [str, str.lower])
def test_text_wrapped_at_any_usual_width_is_joined(format, case):
    sentences = [*map(case, SENTENCES)]
    for width in range(40, 101):
        text = BREAKS[format].join(textwrap.wrap(" ".join(sentences), width))
        assert read(text, format) == sentences, width


def test_no_sentence_of_a_long_wrapped_text_is_cut():
    text = textwrap.fill(" ".join(SENTENCES * 600), 60)
    assert read(text, "prose") == SENTENCES * 600


@pytest.mark.parametrize("format", BREAKS)
@pytest.mark.parametrize(
    "body",
    [
        ["the meeting got moved to friday", "can u bring the slides"],
        [
            "invoice went out this morning to the client",
            "payment should land by the end of the week",
            "lemme know if anything looks off",
        ],
        ["Server is down again since this morning", "Nobody can log in to the dashboard at all"],
    ],
)
def test_a_chat_keeps_each_line(format, body):
    assert read(BREAKS[format].join(["hey {name},", *body, "thx", "sam"]), format) == body


@pytest.mark.parametrize("format", BREAKS)
@pytest.mark.parametrize(
    "lines",
    [
        ["Just heard from them, and none of the drivers think", "I should send it today"],
        ["i had a word with the team and honestly nobody thinks", "we should ship it"],
        ["can u get the forms back to me by", "thursday at the latest?"],
        ["When the server starts,", "it reads the config."],
        ["we sent both of the signed contracts over to", "New York City"],
    ],
)
def test_a_line_that_cannot_end_a_sentence_goes_on(format, lines):
    assert read(BREAKS[format].join(lines), format) == [" ".join(lines)]
    assert read("\n".join(lines), "lines")[0] == lines[0]


@pytest.mark.parametrize("format", BREAKS)
@pytest.mark.parametrize(
    "lines",
    [
        ["please don't", "unplug the box"],
        ["you should not", "restart the server"],
        ["Should I wait?", "Please don't", "go ahead without me"],
        ["did u cancel it?", "no i didn't", "cancel the order pls"],
        ["sorry i can't", "ask priya to cover"],
        ["of course not", "delete the old files"],
        ["hope not", "restart the server anyway"],
        ["i asked him to come but he said he can't", "ask priya to cover"],
        ["it takes less than 10 mins to set up", "keep it under 500 words pls"],
    ],
)
def test_lines_that_may_or_may_not_be_one_sentence_are_left_alone(format, lines):
    text = BREAKS[format].join(lines)
    assert read(text, format) == lines[:-2]
    assert outline(text, format).left_alone == {"unsure": 2}
    assert read("\n".join(lines), "lines") == lines


def test_no_part_of_a_sentence_with_an_unsure_break_is_read():
    found = outline("It broke. Tell the\nteam not\nto restart it. We will call.", "prose")
    assert [each.readable for each in found.sentences] == ["It broke.", "We will call."]
    assert found.left_alone == {"unsure": 3}


def test_short_chats_are_seldom_joined_or_left_alone():
    chance = random.Random(0)
    chats = ("\n".join(chance.sample(MESSAGES, chance.randint(2, 4))) for _ in range(500))
    found = [outline(chat, "prose") for chat in chats]
    assert sum(any("\n" in e.raw for e in each.sentences) for each in found) <= 6
    assert sum("unsure" in each.left_alone for each in found) <= 35
