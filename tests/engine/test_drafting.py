from dataclasses import replace

import numpy as np
import pytest
import tiny
from engine import naive

from stylesteer.engine import loop, sizing
from stylesteer.engine.backends.torch.flight import TorchFlight
from stylesteer.engine.drafting import drafts
from stylesteer.engine.interventions import SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.engine.step import Penalty, Row


def test_a_draft_follows_the_longest_match_and_fits_the_pass_and_the_cap():
    request = Request((1, 2, 3, 4, 5, 9, 3, 7, 8), max_new_tokens=20)
    row = Row(0, request, [2, 3])
    assert drafts([row], 4) == [(4, 5, 9)]
    assert drafts([Row(0, request, [6, 3])], 4) == [(7, 8)]
    assert drafts([row, Row(1, request, [6])], 4) == [(4,), ()]
    assert drafts([row] * 3, 4) == [()] * 3
    assert drafts([Row(0, replace(request, max_new_tokens=5), [2, 3])], 16) == [(4, 5)]


@pytest.mark.parametrize("family", ["llama", "gemma2", "gpt2"])
@pytest.mark.parametrize("rule", [Greedy(), Nucleus()], ids=lambda rule: rule.name)
def test_drafts_save_passes_and_change_no_output(family, rule, monkeypatch):
    """A random model copies nothing, so the drafts come from its real output, with mistakes."""
    model, random = tiny.model(family), np.random.default_rng(0)
    vectors = [
        SteeringVector("stream", random.normal(size=(4, 32)).astype(np.float32), budget=3),
        SteeringVector("ffn", random.normal(size=(4, 48)).astype(np.float32)),
        None,
    ]
    requests = [
        replace(each, max_new_tokens=20, vector=vectors[number % 3])
        for number, each in enumerate(naive.requests(8, [None, tiny.mask(1)]))
    ]
    requests[0] = replace(requests[0], answered=lambda tokens: len(tokens) == 3)
    passes, advance = [], TorchFlight.advance
    monkeypatch.setattr(TorchFlight, "advance", lambda *given: passes.append(1) or advance(*given))

    def run():
        passes.clear()
        return Engine(model, 3).complete(requests, rule, Penalty(1.5)), len(passes)

    with monkeypatch.context() as patch:
        patch.setattr(sizing, "_FREE_TOKENS", 0)
        expected, plain = run()

    def guess(row):
        ahead = expected[row.index].tokens[len(row.tokens) : -1][:5]
        return tuple(token + (random.random() < 0.2) for token in ahead if token < 399)

    monkeypatch.setattr(loop, "drafts", lambda rows, room: [*map(guess, rows)])
    found, drafted = run()
    assert found == expected and drafted < plain / 2
