from dataclasses import replace

import numpy as np
import pytest
import tiny
from engine import naive
from hypothesis import given
from hypothesis import strategies as st

from stylesteer.engine import sharing
from stylesteer.engine.backends.torch.flight import TorchFlight
from stylesteer.engine.interventions import SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.contrastive_search import ContrastiveSearch
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.sharing import shared_lengths, with_shared_starts

FIRST, SECOND = tuple(range(10, 40)), tuple(range(10, 15)) + tuple(range(50, 90))


def test_each_family_of_prompts_gets_its_own_start():
    prompts = [(*start, n, n) for start in (FIRST, SECOND) for n in range(4, 8)] + [(5, 6), FIRST]
    found = with_shared_starts([Request(each) for each in prompts])
    assert [each.shared for each in found] == [29] * 4 + [45] * 4 + [0, 29]


def test_nothing_is_shared_across_masks_or_where_a_budget_counts_the_prompt():
    vector = SteeringVector("stream", np.ones((4, 32), np.float32), budget=2)
    requests = [Request((*FIRST, n), mask=tiny.mask(n)) for n in range(4)]
    requests += [Request((*FIRST, n), vector=vector) for n in range(4)]
    requests += [Request((*FIRST, n), shared=3) for n in range(4)]
    assert with_shared_starts(requests) == requests


def most_saved(prompts, depth=0):
    """By trying both choices at every node of the tree."""
    prompts = [each for each in prompts if len(each) > depth]
    below = (
        most_saved([each for each in prompts if each[depth] == token], depth + 1)
        for token in {each[depth] for each in prompts}
    )
    return max(sum(below), (len(prompts) - 1) * depth - 2, 0)


@given(st.sets(st.lists(st.integers(0, 1), min_size=1, max_size=7).map(tuple), min_size=1))
def test_the_choice_saves_the_most(prompts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sharing, "_COST", 2)
        lengths = shared_lengths(sorted(prompts))
    assert all(length < len(each) for each, length in lengths.items())
    starts = {each[:length] for each, length in lengths.items() if length}
    assert sum(lengths.values()) - sum(len(each) + 2 for each in starts) == most_saved(prompts)


@pytest.mark.parametrize("rule", [Greedy(), ContrastiveSearch()], ids=lambda rule: rule.name)
def test_a_common_start_is_read_once_and_changes_nothing(rule, monkeypatch):
    model, read, forward = tiny.model(), [], TorchFlight._forward
    requests = [replace(e, prompt=FIRST + e.prompt, shared=0) for e in naive.requests(9)]
    alone = [Engine(model).complete([each], rule)[0] for each in requests]

    def counting(batch, inputs, positions, *more):
        read.extend(positions)
        return forward(batch, inputs, positions, *more)

    monkeypatch.setattr(TorchFlight, "_forward", counting)
    assert Engine(model).complete(requests, rule) == alone
    assert read.count(0) == 1
