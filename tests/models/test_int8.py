from dataclasses import replace
from pathlib import Path

import numpy as np
import peft
import pytest
import tiny
import torch
from engine import naive

import stylesteer
from stylesteer.base.errors import UserError
from stylesteer.engine.batch import Batch
from stylesteer.engine.interventions import SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rule import DECODINGS
from stylesteer.models import int8, kernels
from stylesteer.models.families import FAMILIES
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.models.perplexity import token_losses
from stylesteer.models.sketch import same_weights, sample_weights, sketch
from stylesteer.rewriting.built_in import built_in_methods

REAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
needs_kernels = pytest.mark.skipif(not kernels.supported(), reason="no kernels for this CPU")


@torch.inference_mode()
def logits(model, requests):
    return model.head(Batch(model, len(requests), 32, 32, len(requests)).add(requests)[:, 0])


def distance(found, expected):
    return float((found - expected).norm() / expected.norm())


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_is_close_in_int8_and_known_by_its_weights(tmp_path, family):
    snapshot = fetch(tiny.save_model(tmp_path, family))
    narrow, wide = load(snapshot, "int8"), load(snapshot, "float32")
    requests = naive.requests(12, [None, tiny.mask(1)])
    # Unrelated logits are 1.4 apart. These random models amplify any error: the tiny mistral3
    # to 0.16, and the others to 0.08 at most.
    bound = 0.25 if family == "mistral3" else 0.15
    assert 0 < distance(logits(narrow, requests), logits(wide, requests)) < bound
    assert (narrow.precision, narrow.tied) == ("int8", wide.tied)
    assert same_weights(sketch(narrow), sketch(wide))
    np.testing.assert_array_equal(sample_weights(narrow), sample_weights(wide))


@pytest.mark.parametrize(
    "settings", [{}, {"use_dora": True, "modules_to_save": ["lm_head"]}], ids=str
)
def test_an_adapter_acts_on_int8_weights(model_folder, tmp_path, settings):
    config = peft.LoraConfig(target_modules="all-linear", init_lora_weights=False, **settings)
    peft.get_peft_model(load(fetch(model_folder)).network, config).save_pretrained(tmp_path)
    narrow, wide = (load(fetch(str(tmp_path)), dtype) for dtype in ("int8", "float32"))
    found, expected, plain = (logits(e, naive.requests()) for e in (narrow, wide, tiny.model()))
    assert distance(found, expected) < distance(plain, expected) / 3
    assert same_weights(sketch(narrow), sketch(wide))


def test_weights_are_converted_once_and_again_if_the_file_is_cut(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    snapshot, packed, pack = fetch(tiny.save_model(tmp_path / "model")), [], int8.pack
    monkeypatch.setattr(int8, "pack", lambda *given: packed.append(1) or pack(*given))

    def loaded():
        packed.clear()
        return logits(load(snapshot, "int8"), naive.requests()).tolist(), bool(packed)

    expected, converted = loaded()
    assert converted and loaded() == (expected, False)
    [path] = tmp_path.glob("cache/stylesteer/int8/[!.]*")
    path.write_bytes(path.read_bytes()[:100])
    assert loaded() == (expected, True)
    # A cache that cannot be written only costs time.
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", __file__)
    assert loaded() == (expected, True)


def test_a_folder_with_new_weights_is_converted_anew(tmp_path):
    first, second = (
        logits(load(fetch(tiny.save_model(tmp_path, seed=seed)), "int8"), naive.requests())
        for seed in (0, 1)
    )
    assert distance(second, logits(tiny.model(seed=1), naive.requests())) < 0.15
    assert distance(first, second) > 0.5


def test_a_pack_takes_its_model_in_int8_and_no_other(pack_file, tmp_path):
    pack, settings = stylesteer.load_pack(pack_file), {"instruction": "Be {target}."}
    untrained = {name for name, each in built_in_methods().items() if not each.needs_training}
    for method in untrained - {"reference"}:
        assert len(pack.rewrite(["gimme it"], "casual", method, dtype="int8", **settings)) == 1
    assert pack._models["int8"].language.precision == "int8"
    other = stylesteer.load_pack(pack_file, tiny.save_model(tmp_path, seed=1))
    with pytest.raises(UserError, match="another model"):
        other.rewrite(["gimme it"], "casual", "prompt", dtype="int8", **settings)


@pytest.mark.parametrize("default", [torch.bfloat16, torch.float64])
def test_weights_are_packed_alike_whatever_torchs_default_type(default):
    weights = torch.randn(70, 100)
    expected = int8.pack(weights, balanced=False)
    torch.set_default_dtype(default)
    try:
        found = int8.pack(weights, balanced=False)
    finally:
        torch.set_default_dtype(torch.float32)
    assert all(map(torch.equal, found, expected))


def test_a_callers_autocast_does_not_reach_the_kernels(pack_file):
    texts = [f"gimme the file number {number} right now" for number in range(16)]
    with torch.autocast("cpu", torch.bfloat16):
        results = stylesteer.load_pack(pack_file).rewrite(texts, "casual", "prompt")
    assert [each.input for each in results if each.output] == texts


def test_a_quantised_checkpoint_is_not_quantised_again(tmp_path):
    config = Path(tiny.save_model(tmp_path), "config.json")
    config.write_text(config.read_text().replace("{", '{"quantization_config": {"bits": 4},', 1))
    with pytest.raises(UserError, match="already quantised"):
        load(fetch(str(tmp_path)), "int8")


@pytest.fixture(scope="module")
def real():
    """Needs the Hub once."""
    return load(fetch(REAL), "int8")


@pytest.mark.slow
def test_a_real_models_perplexity_after_the_first_token_is_within_3_percent(real):
    """No rewrite uses the prediction of a first token, and int8's error in it differs by CPU."""
    texts = tiny.sentences("authorship", 0)[:30] + tiny.sentences(side=1)[:30]
    rounded, exact = (
        token_losses(model, texts)[:, 1:].nanmean(1).mean().item()
        for model in (real, load(fetch(REAL), "float32"))
    )
    assert 0.97 < np.exp(rounded - exact) < 1.03


@needs_kernels
@torch.inference_mode()
def test_states_are_equal_to_the_bit_whatever_the_batch_the_prefix_or_the_draft(real):
    """Any difference would grow, since it moves a rounding in the next layer."""
    prompts = [tuple(real.tokenizer.encode(e)) for e in tiny.sentences(side=1)[:5]]
    prompts = [prompts[0] * 2 + each for each in prompts]
    together = Batch(real, 5, 40, 40).add(
        [Request(e, shared=len(prompts[0]) // 2) for e in prompts]
    )
    for prompt, expected in zip(prompts, together, strict=True):
        batch = Batch(real, 1, 80)
        batch.add([Request(prompt[:-4])])
        batch.advance(naive.run([7, 8, 9]))
        batch.take_back(0, 3)
        batch.advance(naive.run(prompt[-4:-1]))
        assert torch.equal(batch.advance(naive.run(prompt[-1:]))[0], expected)


@needs_kernels
@pytest.mark.parametrize(
    "name", ["greedy", "dola", "nucleus", "contrastive-search", "model-contrast"]
)
def test_no_rules_output_depends_on_its_batch_mates(model_folder, name):
    model, rule = load(fetch(model_folder), "int8"), DECODINGS[name]()
    vector = SteeringVector("ffn", np.ones((tiny.LAYERS, tiny.FFN_WIDTH), np.float32))
    requests = naive.requests(12, [None, tiny.mask(1)], max_new_tokens=20)
    requests[::4] = [replace(each, vector=vector) for each in requests[::4]]
    alone = [Engine(model).complete([replace(each, shared=0)], rule)[0] for each in requests]
    assert Engine(model, 5).complete(requests, rule) == alone
