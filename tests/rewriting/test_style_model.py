from types import SimpleNamespace

import numpy as np
import pytest

from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.steering.components.examples import FewShot
from stylesteer.steering.components.shift import Shift
from stylesteer.steering.components.vector import Vector
from stylesteer.steering.statistics import Statistics


def test_three_styles_have_a_selector_for_every_direction():
    noise = np.random.default_rng(0).normal(size=(3, 200, 50)) + 3
    noise[1, :, 0] += 4
    noise[2, :, 1] += 4
    points = noise / np.linalg.norm(noise, axis=-1, keepdims=True)
    texts = [[f"{style} {number}" for number in range(100)] for style in range(3)]
    model = StyleModel([*"abc"], [*"abc"], texts)
    models = SimpleNamespace(embed=lambda own: points[int(own[0][0]), :100])
    for source, target in [(0, 1), (1, 0), (0, 2), (2, 1)]:
        selector = model.pair(source, target, models, 0).target.learnt(Selector)
        before, after = (selector.style(source, points[e, 100:]).mean() for e in (source, target))
        assert before < 0.3 < 0.7 < after
        own = points[source, 0]
        assert selector.meaning(source, own, own) == pytest.approx(1)
        assert selector.meaning(source, own, points[target]).mean() < 0.15


def test_examples_are_the_nearest_but_never_the_sentence_itself():
    places = {"a b": 0, "A, b!": 0.1, "near": 0.2, "further": 0.5, "far": 1.5, "unused": 0}

    def embed(texts):
        return np.array([[np.cos(places[text]), np.sin(places[text])] for text in texts])

    model = StyleModel([*"xy"], [*"xy"], [[], [*places][1:]], sentences={"selector": 4})
    pair = model.pair(0, 1, SimpleNamespace(embed=embed), 0)
    assert FewShot(count=2).steer(pair, "a b") == ("further", "near")


def test_the_two_steering_vectors_on_a_case_worked_by_hand():
    def style(mean):
        moments = np.array([[[0, 0], mean], [[1, 1], [1, 99]]], np.float32)
        return Statistics(0, 0, 0, moments, moments).arrays()

    arrays = {("statistics", 0): style([1, 1]), ("statistics", 1): style([4, 5])}
    pair = StyleModel([*"xy"], [*"xy"], None, arrays=arrays).pair(0, 1, None, 0)
    # The difference is (3, 4), and a token lies 10 from its mean.
    assert Vector(depth=0.5, strength=2).prepare(pair).values.tolist() == [[0, 0], [12, 16]]
    assert Shift(share=0.25, strength=2).prepare(pair).values.tolist() == [[0, 0], [6, 0]]
