"""Which back end is used, and the check that comes before the cuda one is trusted."""

import json
import sys

import pretend
import pytest
import tiny
import torch
from cli.command import stylesteer
from gpu import small
from gpu.pretend_graphs import Graph, pretended
from interpreter import DEVICE

from stylesteer.base.errors import UserError
from stylesteer.engine.backends import choice
from stylesteer.engine.backends.cuda import check, network
from stylesteer.engine.backends.cuda.coverage import FAMILIES, uncovered
from stylesteer.engine.backends.cuda.kernels import product
from stylesteer.engine.backends.cuda.kernels.choice import Scores
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.step import Penalty
from stylesteer.models.converting import to_int8

on_a_cpu = pytest.mark.skipif(DEVICE == "cuda", reason="it pretends to have a GPU")


def chosen(model, name="cuda", adapter=None):
    rule = Greedy()
    return choice.choose_backend(model, name, rule, rule.needs(model), Penalty(1.2), adapter).name


@pytest.mark.parametrize("family", sorted({*tiny.CONFIGS} - {*FAMILIES, "mistral3"}))
def test_another_family_uses_torch_and_says_so_once(family, caplog):
    model = tiny.model(family)
    assert [chosen(model), chosen(model)] == ["torch", "torch"]
    assert caplog.text.count("does not cover the family") == 1


def test_whatever_else_the_kernels_would_get_wrong_is_named():
    def changed(change):
        change(model := small.model())
        return uncovered(model)

    model, half = small.model(), {"rope_type": "default", "partial_rotary_factor": 0.5}
    model.network(torch.tensor([[5]], device=DEVICE), output_hidden_states=True)
    assert uncovered(model) is None
    assert "rank" in uncovered(model, adapter=small.adapter(model, rank=33))
    assert "other states" in uncovered(model, taps=[model.ffn_outputs[0]])
    assert "rotated in part" in uncovered(small.model("phi3", rope_parameters=half))
    assert "activation" in uncovered(small.model(hidden_act="gelu"))
    assert "hooked" in changed(lambda e: e.activations[0].register_forward_hook(lambda *_: None))
    assert "formats" in changed(lambda e: e.norm.half())
    assert "quantised" in changed(lambda e: to_int8(e.network.cpu(), None))


@on_a_cpu
def test_auto_takes_cuda_on_one_recent_gpu_alone(monkeypatch):
    monkeypatch.delenv("TRITON_INTERPRET")
    monkeypatch.setattr(check, "disagreement", lambda *arguments: None)
    assert [chosen(small.model(), e) for e in ("auto", "cpu", "torch")] == ["cpu", "cpu", "torch"]
    with pytest.raises(UserError, match="backend is cuda, but tiny llama is not on a GPU"):
        Engine(small.model(), backend="cuda")
    whole, split = small.model(), small.model()
    with pretend.devices():
        whole.network.to("cuda:0")
        for capability, expected in [((7, 5), "torch"), ((8, 0), "cuda")]:
            monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _, e=capability: e)
            assert chosen(whole, "auto") == expected
        assert chosen(pretend.split(split, head=0), "auto") == "torch"
        with pytest.raises(UserError, match="backend is cpu, but tiny llama is on cuda:0"):
            Engine(whole, backend="cpu")


@pytest.fixture
def checked(monkeypatch):
    """As on a real device."""
    monkeypatch.setattr(choice, "is_checked", lambda model: True)
    with pretended() as captured:
        yield captured


@pytest.mark.slow
def test_sound_kernels_pass_the_check_which_is_made_once(checked, caplog):
    model = small.model(dtype=torch.float16, num_key_value_heads=1)
    adapter = small.adapter(model)
    assert [chosen(model, adapter=adapter), chosen(model, adapter=adapter)] == ["cuda", "cuda"]
    assert not caplog.text and (checked is None or [e.replays for e in checked] == [2])


def ungated(monkeypatch):
    gate = network.gate
    monkeypatch.setattr(network, "gate", lambda a, b, c, d: gate(a, b, torch.ones_like(c), d))


def stale(monkeypatch):
    kind = Graph if DEVICE == "cpu" else torch.cuda.CUDAGraph
    replay, seen = kind.replay, []
    monkeypatch.setattr(kind, "replay", lambda e: seen or (seen.append(e), replay(e)))


def misled(monkeypatch):
    best = Scores.best
    monkeypatch.setattr(Scores, "best", lambda scores: best(scores) + 1)


def untiled(monkeypatch):
    monkeypatch.setattr(product, "_LARGEST", product.Tile(96, 256, 8, 3))


def uninstalled(monkeypatch):
    monkeypatch.setitem(sys.modules, "stylesteer.engine.backends.cuda.backend", None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (ungated, "a pass over prompts differs by"),
        (stale, "a graph's replay with other tokens differs by"),
        (misled, "12 of 12 chosen tokens differ"),
        (untiled, "Error"),
        (uninstalled, "ModuleNotFoundError"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_a_fault_is_caught_and_told_and_torch_does_the_work(
    checked, damage, message, monkeypatch, caplog
):
    model, requests = small.model(dtype=torch.float16, num_key_value_heads=1), [Request((5, 6), 3)]
    damage(monkeypatch)
    for _ in range(2):
        found = Engine(model, backend="cuda").complete(requests, Greedy())
        assert found == Engine(model, backend="torch").complete(requests, Greedy())
    [warning] = caplog.messages
    assert message in warning and "the slower torch is used" in warning


@pytest.mark.slow
def test_the_command_takes_each_back_end(model_folder, caplog):
    def tokens(name):
        arguments = "--max-new-tokens", 2, "--json", "--set", "dtype=float32", "--set", name
        printed = stylesteer("continue", "--model", model_folder, *arguments, stdin="Hi\n")
        return json.loads(printed)["tokens"]

    assert tokens("backend=cuda") == tokens("backend=torch") == tokens("backend=auto")
    assert "back end" not in caplog.text
    with pytest.raises(UserError, match="backend: Input should be 'auto', 'torch', 'cpu' or"):
        tokens("backend=gpu")
