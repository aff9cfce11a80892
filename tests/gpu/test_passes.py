"""Whole passes of the cuda back end, against those of the torch back end."""

import gc
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from gpu import small
from gpu.pretend_graphs import launches, pretended
from interpreter import DEVICE
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from stylesteer.engine import loop
from stylesteer.engine.backend import Runs
from stylesteer.engine.backends.cuda import coverage
from stylesteer.engine.backends.cuda.backend import CudaBackend
from stylesteer.engine.backends.cuda.kernels.product import _product
from stylesteer.engine.backends.cuda.network import Network
from stylesteer.engine.backends.torch.backend import TorchBackend
from stylesteer.engine.request import Request
from stylesteer.engine.rule import DecodingRule
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.engine.step import Penalty

_LLAMA3 = {"rope_type": "llama3", "rope_theta": 1e4, "factor": 8.0, "low_freq_factor": 1.0}
_LLAMA3 |= {"high_freq_factor": 4.0, "original_max_position_embeddings": 16}
_LONGROPE = {"rope_type": "longrope", "rope_theta": 1e4, "original_max_position_embeddings": 10}
_LONGROPE |= {"short_factor": [1.0, 2.0, 3.0, 4.0], "long_factor": [9.0] * 4}
VARIANTS = {family: (family, {}) for family in (*coverage.FAMILIES, "mistral3")} | {
    "qwen2": ("qwen2", {"max_window_layers": 1}),
    "biases, heads of 12, tied, scaled": (
        "llama",
        {"attention_bias": True, "mlp_bias": True, "head_dim": 12, "num_attention_heads": 6}
        | {"hidden_size": 48, "tie_word_embeddings": True, "rope_parameters": _LLAMA3},
    ),
    "longrope, window": (
        "phi3",
        {"rope_parameters": _LONGROPE, "original_max_position_embeddings": 10, "sliding_window": 4},
    ),
}


def runs(tokens):
    return Runs(np.array(tokens, int), np.ones(len(tokens), int), np.ones(len(tokens), bool))


@pytest.mark.slow
@pytest.mark.parametrize(("family", "changes"), VARIANTS.values(), ids=VARIANTS)
@torch.inference_mode()
def test_every_family_has_the_states_and_the_token_of_torch(family, changes):
    with torch.inference_mode(False):
        model = small.model(family, **changes)
    adapter, taps = small.adapter(model), [model.blocks[1], model.blocks[1].mlp]
    assert coverage.uncovered(model, taps, adapter) is None
    steering = {"mask": small.mask(1, 0.5), "vector": small.vector("ffn"), "adapter": adapter}
    requests = [Request(tuple(range(20, 28)), 2, shared=3, **steering)]
    ours, theirs = (small.flight(e(model), requests, taps) for e in (CudaBackend, TorchBackend))
    for step in [(runs([]), [requests], False), (runs([77]), [], False)]:
        found, expected = ours.step(*step).states, theirs.step(*step).states
        torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)
    assert ours.choose(Greedy(), Penalty(), 0, found) == model.head(expected[:, 0]).argmax()


@pytest.mark.slow
@torch.inference_mode()
def test_in_16_bits_a_state_is_the_same_to_the_bit_however_it_is_reached(even_dot):
    """Alone, token by token; and in one pass with others, after a prefix."""
    with torch.inference_mode(False):
        backend, prompt = CudaBackend(small.llama(torch.float16)), tuple(range(20, 56))
    alone = Request(prompt[:-2], 3, mask=small.mask(1))
    flight = small.flight(backend, [alone])
    flight.step(runs([]), [[alone]], False)
    expected = [flight.step(runs([token]), [], False).states[0] for token in prompt[-2:]][-1]
    others = [Request(tuple(range(60, 91)), 1), replace(alone, prompt=prompt, shared=7)]
    found = small.flight(backend, others).step(runs([]), [others], False).states[1]
    assert torch.equal(found, expected)


@pytest.mark.slow
def test_graphs_give_the_tokens_of_torch_while_rows_come_and_go():
    """The slots change hands after the capture, and with them the masks and the vectors."""
    model = small.llama()
    requests = [
        Request((7, 8, 9 + n), 3 + n % 3, 2, small.mask(n % 3), small.vector("stream", 2, n))
        for n in range(5)
    ]
    arguments = requests, LayerContrast(), Penalty(1.3), 2
    with pretended() as captured:
        found = small.complete(model, "cuda", *arguments)
    assert found == small.complete(model, "torch", *arguments)
    assert captured is None or [each.replays > 3 for each in captured] == [True]
    assert gc.isenabled()


@pytest.mark.slow
def test_a_plugins_rule_and_a_datastore_work_on_every_back_end():
    class Second(DecodingRule):
        def choose(self, step):
            return step.penalise(step.logits()).topk(2).indices[:, 1]

    class Store:
        def mix(self, logits, keys, texts):
            return logits + 3 * keys.repeat(1, 13)[:, : tiny.VOCABULARY]

    model, requests = small.llama(), [Request((5, 6), 2), Request((5, 6), 2, retrieval=Store())]
    for rule in (Second(), Greedy()):
        names = ["cuda", "torch", *["cpu"] * (DEVICE == "cpu")]
        found, *others = (small.complete(model, e, requests, rule, Penalty(2)) for e in names)
        assert found[0] != found[1] and all(each == found for each in others)


@pytest.mark.parametrize("token", [101, 102, 103], ids=["prefix", "body", "output"])
def test_the_penalty_counts_each_part_of_the_text_and_spares_the_exempt(token):
    """It is a reward here, so strong that the one token of the text that is not exempt wins."""
    model, text = small.model(num_key_value_heads=1), (101, 102, 103)
    model.head.weight.data[101:104] = 0
    model.head.bias = torch.nn.Parameter(torch.ones(tiny.VOCABULARY, device=DEVICE))
    penalty = Penalty(1e-3, frozenset(text) - {token})
    [done] = small.complete(model, "cuda", [Request(text, 1, shared=1)], Greedy(), penalty)
    assert done.tokens == [token]


@pytest.fixture
def launched(monkeypatch):
    """The kernels that were to run. None does, and every token that they choose is 5."""
    names = []

    def skip(kernel, *arguments, **options):
        names.append(kernel.__name__)
        if kernel.__name__ in ("_best", "_draw"):
            arguments[kernel.arg_names.index("out")].fill_(5)

    monkeypatch.setattr(type(_product), "run", skip)
    monkeypatch.setattr("stylesteer.engine.backends.cuda.graphs.can_capture", lambda device: False)
    monkeypatch.setattr(loop, "choose_backend", lambda model, *rest: CudaBackend(model))
    return names


@pytest.mark.parametrize(("tapped", "expected"), [(False, 9), (True, 10)])
@torch.inference_mode()
def test_a_layer_takes_nine_launches_with_an_adapter_and_one_more_for_a_tap(
    launched, tapped, expected
):
    class Counting(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
            launched.extend([operation] * launches(operation))
            return operation(*arguments, **keywords or {})

    def count(layers):
        model = small.model("qwen3", num_hidden_layers=layers, attention_bias=True)
        taps = model.blocks if tapped else ()
        network = Network(model, 8, 8, 1, 2, taps, small.adapter(model))
        table = torch.zeros(3, 14, dtype=torch.int64, device=DEVICE)
        launched.clear()
        with Counting():
            network(table, 2)
        return len(launched)

    assert count(3) - count(2) == expected


@pytest.mark.parametrize("rule", [Greedy(), Nucleus(), LayerContrast(layers="masked")], ids=str)
def test_a_step_costs_the_host_the_same_calls_for_any_number_of_rows_and_one_wait(
    launched, rule, monkeypatch
):
    counts, step = Counter(), loop._Run._step

    class Waits(TorchFunctionMode):
        def __torch_function__(self, function, types, arguments=(), keywords=None):
            name, keywords = function.__name__, keywords or {}
            copied = name == "to" and not keywords.get("non_blocking")
            counts["waits"] += copied or name in ("cpu", "item", "tolist", "__bool__", "__int__")
            return function(*arguments, **keywords)

    def trace(frame, event, argument):
        counts["lines"] += 1
        return trace if "stylesteer" in frame.f_globals["__name__"] else None

    def counted(run):
        counts.clear()
        with Waits():
            sys.settrace(trace)
            try:
                done = step(run)
            finally:
                sys.settrace(None)
        steps.append(dict(counts))
        return done

    monkeypatch.setattr(loop._Run, "_step", counted)
    request = Request((7, 8, 9), 4, 1, small.mask(1), small.vector("ffn", budget=9))
    request = replace(request, answered=lambda tokens: True, endings=frozenset([6]))
    middles = []
    for rows in (2, 40):
        steps = []
        requests = [replace(request, prompt=(7, 10 + n, 9)) for n in range(rows)]
        loop.Engine(small.llama()).complete(requests, rule, Penalty(1.2, frozenset([3])))
        assert [each["waits"] for each in steps] == [1] * 4
        middles.append(steps[2])
    assert middles[0] == middles[1]


def test_prompts_join_the_pass_of_new_tokens_and_equal_ones_are_read_once(launched, monkeypatch):
    passes, call = [], Network.__call__
    monkeypatch.setattr(Network, "__call__", lambda s, t, n: passes.append(len(t)) or call(s, t, n))
    twins = [Request((1, 2, 3, 4, 5), most, shared=2) for most in (1, 3)]
    loop.Engine(small.llama(), 2).complete([*twins, Request((1, 2, 7, 8), 1, shared=2)], Greedy())
    # A prefix, a body and two last tokens; a new token, a body and a last token; a new token.
    assert passes == [2 + 2 + 2, 1 + 1 + 1, 1]
