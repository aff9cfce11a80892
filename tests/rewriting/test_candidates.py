"""Choosing among candidates, with a scripted model and ratings that are set by hand."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylesteer.models import encoder
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.rewriting.candidates import Input, rewrite_all
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.rewriter import Rewrite
from stylesteer.steering.component import Style, StylePair

SOURCE = "gimme 2 mugs"
# Style and meaning.
RATINGS = {
    SOURCE: (0.4, 1),
    "Please pass 2 mugs.": (0.9, 0.9),
    "Pass 2 mugs.": (0.5, 0.95),
    "Please pass the mugs.": (1, 1),
    "I have 2 concerns.": (1, 0.1),
    "Please please please pass 2 mugs.": (1, 1),
}
MORE = {
    "Do not pass 2 mugs.": (1, 1),
    "Kindly hand over 2 mugs.": (0.95, 0.8),
    "please pass 2 mugs!": (0.8, 0.9),
    "Pass me 2 mugs.": (0.55, 1),
    "Hand me 2 mugs.": (0.2, 1),
}
ALL = RATINGS | MORE


class Scripted:
    def __init__(self, outputs):
        self.outputs, self.tasks = iter(outputs), []

    def rewrite(self, tasks, finished):
        self.tasks += tasks
        finished(len(tasks))
        return [Rewrite(text := next(self.outputs), text, "answer", 5) for _ in tasks]

    def is_name(self, word):
        return False


class Ratings:
    """A text's embedding is its number."""

    def style(self, source, number):
        return [*ALL.values()][int(number[0])][0]

    def meaning(self, source, before, number):
        return [*ALL.values()][int(number[0])][1]

    def without_style(self, source, number):
        return number

    def passes(self, source, text, number):
        return self.style(source, number) >= 0.5


class Numbering:
    def __init__(self, snapshot):
        self.batches = []

    def embed(self, texts):
        self.batches.append(len(texts))
        return np.array([[[*ALL].index(text) if text in ALL else 0] for text in texts])


@pytest.fixture(autouse=True)
def numbering(monkeypatch):
    monkeypatch.setattr(encoder, "Encoder", Numbering)


def new_pair(opposite=False):
    models = SimpleNamespace(embed=encoder.Embedder(SimpleNamespace(name="")), checker=None)
    source, target = (Style(place, "", [], [], lambda kind: Ratings()) for place in (0, 1))
    return StylePair(source, target, models, 0, {}, opposite)


def choose(*outputs, source=SOURCE, alternatives=0, **choice):
    method = Method(choose={"rounds": [[{"decoding": "nucleus"}]] * len(outputs), **choice})
    rewriter, counts = Scripted(outputs), []
    [outcome] = rewrite_all(
        rewriter, [Input(source, method, new_pair(), alternatives)], counts.append
    )
    assert sum(counts) == len(method.attempts)
    assert len({task.seed for task in rewriter.tasks}) == len(rewriter.tasks)
    assert alternatives or outcome.candidates == len(rewriter.tasks)
    return outcome


def test_the_best_acceptable_candidate_wins_and_all_are_paid_for():
    outcome = choose(*RATINGS)
    assert (outcome.output, outcome.flagged) == ("Please pass 2 mugs.", False)
    assert (outcome.candidates, outcome.tokens) == (6, 30)


def test_it_stops_at_a_good_candidate_or_at_n():
    outputs = "Pass 2 mugs.", "Please pass 2 mugs.", SOURCE
    assert choose(*outputs, enough=0.8).candidates == 2
    assert choose(*outputs, n=1).output == "Pass 2 mugs."


def test_with_no_acceptable_candidate_the_source_comes_back_flagged():
    outcome = choose(*(text for text in RATINGS if "ass 2 mugs." not in text or "please" in text))
    assert (outcome.output, outcome.flagged) == (SOURCE, True)


def test_a_checked_choice_passes_over_a_changed_negation_and_names_it():
    outputs = "Do not pass 2 mugs.", "Please pass 2 mugs."
    assert choose(*outputs).output == outputs[0]
    assert choose(*outputs, least_entailment=0.5).output == outputs[1]
    alone = choose(outputs[0], least_entailment=0.5)
    assert (alone.output, alone.reasons) == (SOURCE, ("negation changed",))


def test_more_strength_waits_for_more_style():
    outputs = "Pass 2 mugs.", "Please pass 2 mugs."
    found = [choose(*outputs, strength=strength) for strength in (0.2, 0.9)]
    assert [(each.output, each.candidates) for each in found] == [(outputs[0], 1), (outputs[1], 2)]


@given(st.permutations([*ALL]), st.lists(st.floats(0, 1), min_size=2, max_size=2))
def test_more_strength_never_gives_less_style(outputs, strengths):
    low, high = (choose(*outputs[:5], strength=e, least_entailment=0.5) for e in sorted(strengths))
    assert ALL[high.output][0] >= ALL[low.output][0] and high.flagged == low.flagged


@pytest.mark.parametrize(
    ("first", "opposite", "rules"),
    [
        ("Do not pass 2 mugs.", False, ["greedy", "copying"]),
        ("Hand me 2 mugs.", False, ["greedy", "nucleus"]),
        ("Hand me 2 mugs.", True, ["greedy", "nucleus"]),
        ("Please pass the mugs.", True, ["greedy", "nucleus"]),
    ],
)
def test_only_a_changed_meaning_is_tried_again_closer_to_the_source(first, opposite, rules):
    rounds = [[{"decoding": each}] for each in ("greedy", "copying", "nucleus")]
    method = Method(choose={"rounds": rounds, "strength": 0.5, "least_entailment": 0.5})
    rewriter = Scripted([first, "Please pass 2 mugs."])
    [outcome] = rewrite_all(rewriter, [Input(SOURCE, method, new_pair(opposite))])
    assert [task.decoding.name for task in rewriter.tasks] == rules
    assert outcome.output == "Please pass 2 mugs."


@pytest.mark.parametrize(
    ("rewrite", "expected"),
    [("Pass me 2 mugs.", "Pass 2 mugs."), ("Please pass 2 mugs.", "Please pass 2 mugs.")],
)
def test_a_source_that_barely_passes_stays_unless_a_rewrite_has_more_style(rewrite, expected):
    outcome = choose(rewrite, source="Pass 2 mugs.", keep_styled=True)
    assert (outcome.output, outcome.flagged) == (expected, False)


def test_a_source_in_the_target_style_costs_nothing_and_has_no_flag():
    outcome = choose("Pass 2 mugs.", source="Please pass 2 mugs.", keep_styled=True)
    assert (outcome.output, outcome.candidates, outcome.flagged) == (
        "Please pass 2 mugs.",
        0,
        False,
    )


def test_alternatives_are_acceptable_differ_in_words_and_leave_the_output_alone():
    outputs = "Pass 2 mugs.", "Please pass the mugs.", "Please pass 2 mugs.", "please pass 2 mugs!"
    outcome = choose(*outputs, "Kindly hand over 2 mugs.", alternatives=2, enough=0.4)
    assert outcome.output == outputs[0]
    assert outcome.alternatives == ("Please pass 2 mugs.", "Kindly hand over 2 mugs.")


def test_the_control_has_the_budget_and_the_selector_of_adaptive():
    ours, control = (built_in_methods()[name] for name in ("adaptive", "best-of-n"))
    assert len(ours.attempts) == len(control.attempts) == 8
    apart = {"rounds", "enough"}
    assert ours.choose.model_dump(exclude=apart) == control.choose.model_dump(exclude=apart)


def test_however_many_the_texts_they_are_embedded_in_batches_and_then_forgotten():
    count, pair, method = 10_500, new_pair(), Method(choose={"rounds": [[{}]]})
    inputs = [Input(f"source {number}", method, pair) for number in range(count)]
    rewrite_all(Scripted(f"output {number}" for number in range(count)), inputs)
    assert pair.models.embed._encoder.batches == [count, count]
    assert not pair.models.embed._known
