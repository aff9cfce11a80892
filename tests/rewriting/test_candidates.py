"""Choosing among candidates, with a scripted model and ratings that are set by hand."""

import numpy as np
import pytest

from stylesteer.rewriting.candidates import Order, fulfil
from stylesteer.rewriting.guide import Guide
from stylesteer.rewriting.method import Method, built_in_methods
from stylesteer.rewriting.rewriter import Rewrite
from stylesteer.rewriting.selector import Selector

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
    def style(self, text):
        return RATINGS[text][0]

    def meaning(self, source, text):
        return RATINGS[text][1]


def choose(*outputs, **choice):
    method = Method(choose={"rounds": [[{"decoding": "nucleus"}]] * len(outputs), **choice})
    guide = Guide(("casual", "formal"), 0, embedder=lambda texts: texts, selector=Ratings())
    rewriter, counts = Scripted(outputs), []
    [outcome] = fulfil(rewriter, [Order(SOURCE, method, guide)], counts.append)
    assert sum(counts) == len(method.attempts)
    assert len({task.seed for task in rewriter.tasks}) == outcome.candidates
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


def test_the_control_has_the_budget_and_the_selector_of_adaptive():
    ours, control = (built_in_methods()[name] for name in ("adaptive", "best-of-n"))
    assert len(ours.attempts) == len(control.attempts) == 8
    apart = {"rounds", "enough"}
    assert ours.choose.model_dump(exclude=apart) == control.choose.model_dump(exclude=apart)


def test_a_selector_learns_either_direction_and_rates_unrelated_text_near_zero():
    noise = np.random.default_rng(0).normal(size=(2, 200, 50)) + 3
    noise[1, :, 0] += 4
    first, second = noise / np.linalg.norm(noise, axis=-1, keepdims=True)
    selector = Selector.train(first[:100], second[:100])
    assert selector.style(first[100:]).mean() < 0.3 < 0.7 < selector.style(second[100:]).mean()
    assert selector.reversed().style(first) == pytest.approx(1 - selector.style(first), abs=1e-6)
    assert selector.meaning(first[0], first[0]) == pytest.approx(1)
    assert selector.meaning(first[0], second).mean() < 0.15


def test_examples_are_the_nearest_but_never_the_sentence_itself():
    places = {"a b": 0, "A, b!": 0.1, "near": 0.2, "further": 0.5, "far": 1.5}

    def embed(texts):
        return np.array([[np.cos(places[text]), np.sin(places[text])] for text in texts])

    guide = Guide(("x", "y"), 0, examples=list(places)[1:], embedder=embed)
    assert guide.task("a b", Method(examples=2), 0).examples == ("further", "near")
