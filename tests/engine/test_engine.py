from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from engine import naive

from stylesteer.base.errors import UserError
from stylesteer.engine import sizing
from stylesteer.engine.backends.torch.flight import TorchFlight
from stylesteer.engine.interventions import Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.engine.step import Penalty
from stylesteer.models.families import FAMILIES

MASKS = (None, tiny.mask(1), tiny.mask(2), tiny.mask(3, share=0.005))


@pytest.fixture(scope="module", params=FAMILIES)
def model(request):
    return tiny.model(request.param)


@pytest.fixture
def llama():
    return tiny.model()


def run(model, requests, rule=None, batch_size=None, penalty=None):
    return naive.tokens(Engine(model, batch_size).complete(requests, rule or Greedy(), penalty))


def test_greedy_equals_transformers(model):
    requests = naive.requests()
    assert run(model, requests) == [naive.decode(model, each) for each in requests]


def test_a_mask_equals_zeroing_those_columns_of_the_ffn_output(model):
    requests = naive.requests(12, MASKS)
    masked = run(model, requests)
    assert masked == [naive.decode(model, each) for each in requests]
    assert masked != run(model, naive.requests(12))


def test_an_empty_mask_changes_nothing(model):
    empty = naive.requests(masks=[tiny.mask(0, share=0)])
    assert run(model, empty) == run(model, naive.requests())


@pytest.mark.parametrize("rule", [Greedy(), LayerContrast()], ids=["greedy", "dola"])
def test_batched_equals_unbatched(model, rule):
    requests = naive.requests(12, MASKS)
    alone = [run(model, [replace(each, shared=0)], rule)[0] for each in requests]
    assert run(model, requests, rule) == alone
    assert run(model, requests, rule, batch_size=5) == alone


def test_more_prefixes_than_slots_take_turns(llama, monkeypatch):
    requests = naive.requests(24, MASKS)
    expected = run(llama, requests)
    monkeypatch.setattr(sizing, "_PREFIXES", 2)
    assert run(llama, requests) == expected


def test_the_repetition_penalty_counts_the_prompt(llama):
    requests = naive.requests(max_new_tokens=30)
    penalised = run(llama, requests, penalty=Penalty(3.0))
    assert penalised == [naive.decode(llama, each, penalty=3.0) for each in requests]
    assert penalised != run(llama, requests)


def test_exempt_tokens_escape_the_penalty(llama):
    requests = naive.requests(max_new_tokens=30)
    exempt = Penalty(3.0, frozenset(range(tiny.VOCABULARY)))
    assert run(llama, requests, penalty=exempt) == run(llama, requests)


def test_a_row_ends_at_any_stop_id_at_its_answer_or_at_its_cap(llama):
    request = Request((5, 6, 7), 6)
    [free] = run(llama, [request])
    answered = replace(request, answered=lambda tokens: len(tokens) == 2)
    ends = Engine(llama).complete([request, answered], Greedy())
    assert [(each.tokens, each.stop) for each in ends] == [(free, "length"), (free[:2], "answer")]

    two_stops = tiny.model()
    two_stops.network.generation_config.eos_token_id = [1, free[2]]
    [end] = Engine(two_stops).complete([request], Greedy())
    assert (end.tokens, end.stop) == (free[:3], "eos")


def test_the_model_is_as_it_was_found_even_between_results(llama):
    before = naive.greedy(llama, [5, 6, 7])
    for _ in Engine(llama).generate(naive.requests(masks=MASKS[1:]), LayerContrast()):
        assert torch.equal(naive.greedy(llama, [5, 6, 7]), before)
        assert llama.network.config._attn_implementation == "eager"


def test_running_out_of_memory_loses_no_row(llama, monkeypatch):
    requests = naive.requests(16, MASKS)
    expected, advance, calls = run(llama, requests), TorchFlight.advance, []

    def cramped(batch, runs):
        calls.append(len(batch))
        if len(calls) > 2 and len(batch) > 2:
            raise torch.OutOfMemoryError
        return advance(batch, runs)

    monkeypatch.setattr(TorchFlight, "advance", cramped)
    results = list(Engine(llama).generate(requests, Greedy()))
    assert sorted((index, each.tokens) for index, each in results) == list(enumerate(expected))
    assert calls[2] > 2


def test_no_room_for_one_row_is_an_error(llama, monkeypatch):
    def full(*arguments, **keywords):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(TorchFlight, "add", full)
    with pytest.raises(UserError, match="out of memory on a single row"):
        run(llama, naive.requests())


def test_a_prompt_longer_than_the_context_is_refused(llama):
    with pytest.raises(UserError, match=r"506 tokens and 10 new ones exceed the 512"):
        run(llama, [Request((5,) * 506, 10)])


def test_nan_logits_are_an_error(llama):
    llama.head.weight.data[7] = torch.nan
    with pytest.raises(UserError, match="tiny llama gave NaN"):
        run(llama, naive.requests())


def test_a_mask_of_another_shape_is_refused(llama):
    with pytest.raises(UserError, match="another model"):
        run(llama, naive.requests(masks=[Mask(np.ones((2, 2), bool))]))
