from itertools import product

import pandas as pd
import pytest

from stylesteer.scores.outcome import outcome, reasons
from stylesteer.scores.per_sentence.joint import earned

MISS = {"flagged": False, "flaw": "", "hit": True, "moved": True, "faithful": 0, "joint": 0}
MISS |= {"meaning": 0.94, "similarity": 0.8}
NAN = float("nan")


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"moved": False}, "faithful 0: did not move (meaning 94)"),
        ({"hit": False, "moved": False}, "faithful 0: missed the style (meaning 94)"),
        ({"hit": False, "flaw": "cut"}, "faithful 0: missed the style, cut off (meaning 94)"),
        ({"flaw": "off-topic"}, "faithful 0: off-topic (meaning 94)"),
        ({"hit": False, "flaw": "empty"}, "faithful 0: empty"),
        ({"hit": False, "flagged": True, "meaning": NAN}, "faithful 0: flagged"),
        (
            {"faithful": 0.47, "fluency": 0.5},
            "faithful 47: reached the style (meaning 94, fluency 50)",
        ),
        (
            {"faithful": NAN, "meaning": NAN, "fluency": None, "joint": 0.8},
            "joint 80: reached the style (similarity 80)",
        ),
    ],
)
def test_an_output_says_why_it_earned_what_it_did(change, told):
    assert outcome(MISS | change) == told


def test_there_is_a_reason_exactly_where_nothing_is_earned():
    cases = product([True, False], [True, False], ["", "empty", "loop", "a new flaw"])
    records = pd.DataFrame(cases, columns=["hit", "moved", "flaw"]).assign(flagged=False)
    assert [not reasons(each) for each in records.to_dict("records")] == earned(records).tolist()
