"""Each build of the kernels that this CPU can run, against torch."""

import pytest
import tiny
import torch
from engine import naive

from stylesteer.engine.backends.cpu.layers import fast_forwards
from stylesteer.engine.batch import Batch
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models import kernels
from stylesteer.models.int8 import Int8Linear, pack
from stylesteer.models.precision import resolve_dtype


@pytest.fixture
def use(monkeypatch):
    def use(name):
        monkeypatch.setenv("STYLESTEER_KERNELS", name)
        kernels._library.cache_clear()

    yield use
    kernels._library.cache_clear()


@pytest.fixture(params=[*kernels.supported(), "off"])
def build(request, use):
    use(request.param)
    assert kernels.available() == (request.param != "off")
    return request.param


def layer_and_inputs(outputs, width, rows):
    torch.manual_seed(0)
    plain, inputs = torch.nn.Linear(width, outputs).requires_grad_(False), torch.randn(rows, width)
    return plain, Int8Linear((outputs, width), pack(plain.weight), plain.bias), inputs


@pytest.mark.parametrize(
    "shape", [(5, 7, 1), (64, 64, 6), (70, 200, 13), (1100, 1024, 29), (90, 8192, 161)], ids=str
)
def test_an_int8_product_is_close_and_the_same_in_every_build(build, use, shape):
    plain, layer, inputs = layer_and_inputs(*shape)
    found = layer(inputs)
    assert (found - plain(inputs)).norm() < 0.02 * plain(inputs).norm()
    assert torch.equal(found, torch.cat([layer(row[None]) for row in inputs]))
    use("off")
    torch.testing.assert_close(found, layer_and_inputs(*shape)[1](inputs), rtol=1e-5, atol=1e-6)


def test_an_outlier_channel_does_not_drown_the_others(build):
    plain, _, inputs = layer_and_inputs(64, 512, 8)
    plain.weight[:, 3], inputs[:, 3] = 0, 300
    found = Int8Linear((64, 512), pack(plain.weight, balanced=False), plain.bias)(inputs)
    # With no rotation, the others would be rounded to multiples of 2.4.
    assert (found - plain(inputs)).norm() < 0.2 * plain(inputs).norm()


def test_zeros_stay_zeros_and_a_nan_stays_in_its_row(build):
    plain, layer, inputs = layer_and_inputs(20, 40, 3)
    inputs[0], inputs[1, 17] = 0, torch.nan
    zero, broken, sound = layer(inputs)
    assert torch.equal(zero, plain.bias) and broken.isnan().all() and sound.isfinite().all()


@pytest.mark.parametrize("family", ["llama", "gemma2", "qwen3", "gpt2"])
def test_the_engine_equals_transformers_in_every_build(build, family):
    model, requests = tiny.model(family), naive.requests(9, [None, tiny.mask(1)], max_new_tokens=30)
    found = naive.tokens(Engine(model, 4).complete(requests, Greedy()))
    assert found == [naive.decode(model, each) for each in requests]


@torch.no_grad()
def test_heads_of_a_real_size_and_a_long_context(build, monkeypatch):
    monkeypatch.setitem(tiny.CONFIGS, "llama", tiny.CONFIGS["llama"] | {"head_dim": 64})
    model = tiny.model()
    request = naive.Request(tuple(range(5, 105)), shared=37)
    [[found]] = Batch(model, 1, 63, 37).add([request])
    expected = naive.forward(model, request.prompt).hidden_states[-1][0, -1]
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)


@torch.no_grad()
def test_small_layers_equal_the_models_own(build):
    decoder = tiny.model().decoder
    decoder.norm.weight.uniform_()
    inputs = torch.linspace(-100, 100, 3 * 32).view(1, 3, 32)
    forwards = fast_forwards(decoder)
    for module in (decoder.norm, decoder.layers[0].mlp.act_fn):
        assert (module in forwards) == (build != "off")
        torch.testing.assert_close(forwards.get(module, module)(inputs), module(inputs))


@pytest.mark.skipif(not kernels.supported(), reason="no kernels for this CPU")
@pytest.mark.parametrize(("has", "expected"), [({}, "float32"), ({"avx512_bf16": 1}, "bfloat16")])
def test_with_no_compiler_fastest_does_without_int8(
    use, monkeypatch, tmp_path, caplog, has, expected
):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    assert (resolve_dtype("fastest"), resolve_dtype("auto")) == ("int8", "float32")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setenv("CC", str(tmp_path / "absent"))
    use("")
    assert not kernels.available() and "Install gcc" in caplog.text
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: has)
    assert resolve_dtype("fastest") == expected
