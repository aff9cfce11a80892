"""The sentences are model-written."""

import pytest

from stylesteer.rewriting.habits import foreign, shares, tidied

FORMAL = shares(["We regret the delay.", "Could you send the form?", "I shall reply today."])
CASUAL = shares(["hey can u send it over", "i think we're good lol", "that was super quick"])


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("the parcel is on its way", "The parcel is on its way."),
        ("could you send the form", "Could you send the form?"),
        ("have it ready by noon", "Have it ready by noon."),
        ("is the office open today", "Is the office open today?"),
        ("Today i will call, and i'll write.", "Today I will call, and I'll write."),
        ("iPhone sales have risen again.", "iPhone sales have risen again."),
        ("help@example.com will answer you.", "help@example.com will answer you."),
        ("Billing questions", "Billing questions"),
    ],
)
def test_a_rewrite_gets_the_capitals_and_end_marks_of_its_style(text, tidy):
    assert tidied(text, FORMAL) == tidy
    assert tidied(text, CASUAL) == text


def test_only_a_rare_habit_is_foreign():
    text = "hey, we're on it"
    assert foreign(text, FORMAL) >= {"small start", "no end mark", "slang", "contraction"}
    assert not foreign(text, CASUAL)
    assert not foreign(text, FORMAL[:0])  # An older pack has no shares.
